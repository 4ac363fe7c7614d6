-- Iterating over None or a number, or calling a constant or a module.
-- The value must be one of those on every path that leads here.
--
-- misses: iteration, callee

SELECT 'type_misuse' AS kind, m.file, m.line, m.col, m.name AS symbol, NULL AS owner,
       CONCAT(IF(m.name = 'None', 'The value', CONCAT('`', m.name, '`')), ' is ',
              CASE WHEN m.owner = 'None' THEN 'None'
                   WHEN EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.kind = 'module') THEN 'a module'
                   ELSE CONCAT('of type ', m.owner) END,
              IF(m.kind = 'iteration', ', which cannot be iterated over.', ', which cannot be called.')) AS message,
       evidence('kind', IF(m.kind = 'callee', 'non_callable', IF(m.owner = 'None', 'none_iteration', 'non_iterable')), 'actual', m.owner) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('type_misuse', m.scope, m.kind, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
