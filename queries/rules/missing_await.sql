-- The call of an async def whose coroutine never runs: it is thrown away, or tested in place of its result.
-- Reading a member of a coroutine is an invented_api, and any other operation on one a type_misuse.
--
-- misses: dropped, tested

SELECT 'missing_await' AS kind, m.file, m.line, m.col, m.name AS symbol, NULL AS owner,
       CONCAT('`', m.name, '` is async, so ', IF(m.kind = 'dropped', 'this call does nothing', 'this is a coroutine and not its result'), ': add `await`.') AS message,
       evidence('defined_at', m.defined_at) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('missing_await', m.scope, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
