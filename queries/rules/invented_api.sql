-- A method or attribute that its receiver lacks: an instance, a class or a module.
--
-- misses: attribute, patch, field, option, mock_spec, mock_assertion

SELECT 'invented_api' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CASE
         WHEN m.kind = 'patch' THEN CONCAT('`', m.owner, '.', m.name, '` does not exist, so it cannot be patched.')
         WHEN m.kind = 'field' THEN CONCAT('`', m.owner, '` has no field `', m.name, '`.')
         WHEN m.unbound = 'in a cycle' THEN CONCAT('`', m.owner, '.', m.name, '` is read while `', m.owner, '` is still being loaded: the imports ', m.actual, ' form a cycle.')
         WHEN m.unbound = 'not imported' THEN CONCAT('`', m.owner, '.', m.name, '` is a submodule that nothing imports: add `import ', m.owner, '.', m.name, '`.')
         WHEN m.unbound = 'on some values' THEN CONCAT('`', m.actual, '` may be `', m.owner, '`, which has no `', m.name, '`.')
         WHEN m.kind = 'option' THEN CONCAT('The parser has no option `', m.name, '`.')
         WHEN m.kind = 'mock_spec' THEN CONCAT('`', m.owner, '.', m.name, '` does not exist, so a mock with that spec lacks it.')
         WHEN m.kind = 'mock_assertion' THEN CONCAT('`', m.name, '` is not one of the assertions of a mock.')
         WHEN m.owner = 'CoroutineType' THEN CONCAT('`.', m.name, IF(m.is_call, '()', ''), '` is read from a coroutine, not from its result: add `await`.')
         WHEN m.owner IS NULL THEN CONCAT('`.', m.name, IF(m.is_call, '()', ''), '` is not defined in this project, its imports or the standard library.')
         ELSE CONCAT('`', m.owner, '.', m.name, IF(m.is_call, '()', ''), '` does not exist.')
       END AS message,
       -- A library's own advice is better than a name that merely looks alike.
       evidence('did_you_mean', IF(m.origin <=> 'installed' AND m.advice IS NOT NULL, NULL, m.did_you_mean), 'available_methods', CAST(m.methods AS JSON),
                'available_attributes', CAST(m.attributes AS JSON), 'is_call', m.is_call,
                'defined_at', m.defined_at, 'passed_at', m.passed_at, 'installed', m.installed, 'advice', m.advice) AS evidence,
       CASE
         WHEN {doubted} THEN 'likely'
         -- It rests on an inferred type, or the class at run time may be one that is out of sight.
         WHEN m.inferred OR m.kind = 'patch'
           OR EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
           OR EXISTS (SELECT 1 FROM _suppliers s WHERE s.miss_id = m.id AND s.kind = 'open subclass')
           OR EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND (r.is_protocol OR r.is_self AND NOT r.instantiated))
           THEN 'high'
         ELSE 'deterministic'
       END AS confidence,
       'revise' AS action,
       fingerprint('invented_api', m.scope, SUBSTRING_INDEX(m.owner, '.', -1), m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
