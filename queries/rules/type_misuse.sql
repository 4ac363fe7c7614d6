-- An operation that a value does not support: a call, subscript, iteration, `with`, `await`, `len` or operator,
-- unpacking to the wrong length, or a store that its class forbids. It must fail for every value that can be there,
-- save that a loop over what is declared to allow None is likely.
--
-- misses: iteration, callee, operation, operands, unpacking, store

SELECT 'type_misuse' AS kind, m.file, m.line, m.col, m.name AS symbol, IF(m.kind = 'store', m.owner, NULL) AS owner,
       CASE
         WHEN m.unbound = 'on some values' THEN CONCAT('`', m.name, '` may be None, which cannot be iterated over.')
         WHEN m.kind = 'store' THEN CONCAT('`', m.owner, '.', m.name, '` cannot be assigned to: it is ', m.actual, '.')
         WHEN m.kind = 'unpacking' THEN CONCAT('Unpacking `', m.name, '` needs ', m.expected, ' value(s), but gets ', m.actual, '.')
         ELSE CONCAT(IF(m.name = 'None', 'The value', CONCAT('`', m.name, '`')), ' is ', m.actual, ', which ',
           CASE
             WHEN m.kind = 'operands' AND m.expected LIKE '%item__' THEN CONCAT('cannot be indexed by a value that is ', m.counterpart)
             WHEN m.kind = 'operands' THEN CONCAT('does not support `',
               ELT(FIELD(m.expected, '__add__', '__sub__', '__mul__', '__matmul__', '__truediv__', '__floordiv__', '__mod__', '__pow__', '__lshift__',
                         '__rshift__', '__or__', '__xor__', '__and__', '__lt__', '__le__', '__gt__', '__ge__'),
                   '+', '-', '*', '@', '/', '//', '%', '**', '<<', '>>', '|', '^', '&', '<', '<=', '>', '>='), '` with a value that is ', m.counterpart)
             ELSE CASE m.expected
               WHEN '__iter__' THEN 'cannot be iterated over'
               WHEN '__call__' THEN 'cannot be called'
               WHEN '__getitem__' THEN 'cannot be subscripted'
               WHEN 'keys' THEN 'cannot be unpacked with `**`'
               WHEN '__setitem__' THEN 'does not support item assignment'
               WHEN '__delitem__' THEN 'does not support item deletion'
               WHEN '__contains__' THEN 'does not support `in`'
               WHEN '__len__' THEN 'has no `len()`'
               WHEN '__await__' THEN 'cannot be awaited'
               WHEN '__aiter__' THEN 'does not support `async for`'
               WHEN '__enter__' THEN 'does not support `with`'
               WHEN '__aenter__' THEN 'does not support `async with`'
               ELSE CONCAT('has no `', m.expected, '`') END
           END,
           CASE
             WHEN m.actual = 'a coroutine' OR m.counterpart = 'a coroutine' THEN ': add `await`'
             WHEN m.actual = 'a function' AND m.expected IN ('__await__', '__aiter__', '__aenter__') THEN ': call it first'
             WHEN m.counterpart = '__aiter__' THEN ': use `async for`'
             WHEN m.counterpart = '__aenter__' THEN ': use `async with`'
             WHEN m.counterpart IN ('__iter__', '__enter__') THEN ': remove `async`'
             ELSE '' END, '.')
       END AS message,
       evidence('kind', CASE m.kind WHEN 'callee' THEN 'non_callable' WHEN 'iteration' THEN IF(m.owner = 'None', 'none_iteration', 'non_iterable') ELSE m.kind END,
                'expected', IF(m.kind IN ('callee', 'iteration'), NULL, m.expected), 'actual', IF(m.kind = 'unpacking', m.actual, m.owner),
                'passed_at', m.passed_at, 'defined_at', IF(m.origin <=> 'project', m.defined_at, NULL)) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('type_misuse', m.scope, m.kind, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
