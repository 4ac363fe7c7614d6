-- Iterating over None or a number, or calling a constant or a module.
-- The value must be one of those on every path that leads here.

SELECT 'type_misuse' AS kind, m.file, m.line, m.col, m.detail AS symbol, NULL AS owner,
       CONCAT(IF(m.detail = 'None', 'The value', CONCAT('`', m.detail, '`')), ' is ',
              CASE WHEN m.owner = 'None' THEN 'None'
                   WHEN EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.form = 'module') THEN 'a module'
                   ELSE CONCAT('of type ', m.owner) END,
              IF(m.kind = 'iteration', ', which cannot be iterated over.', ', which cannot be called.')) AS message,
       evidence('kind', IF(m.kind = 'callee', 'non_callable', IF(m.owner = 'None', 'none_iteration', 'non_iterable')), 'actual', m.owner) AS evidence,
       IF(m.inferred, 'high', 'deterministic') AS confidence,
       'revise' AS action,
       fingerprint('type_misuse', m.scope, m.kind, m.detail) AS fingerprint
FROM _misses m
WHERE m.kind IN ('iteration', 'callee')
  -- Every alternative is a constant without the special method; a class of the user's may gain one unseen.
  AND NOT EXISTS (
    SELECT 1 FROM _receivers r
    WHERE r.miss_id = m.id
      AND (r.has_name
           -- A number that is only declared may be a pair of them: annotations are often that loose.
           OR m.kind = 'iteration' AND NOT r.exact AND r.qualname <> 'types.NoneType'
           OR r.form <> 'module'
              AND r.qualname NOT IN ('types.NoneType', 'builtins.bool', 'builtins.int', 'builtins.float', 'builtins.complex', 'builtins.str',
                                     'builtins.bytes', 'builtins.tuple', 'builtins.list', 'builtins.set', 'builtins.frozenset', 'builtins.dict')))
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
  AND NOT EXISTS (SELECT 1 FROM _suppliers s WHERE s.miss_id = m.id AND (s.how = 'test double' OR s.how = 'subclass' AND s.source NOT LIKE 'enum.%' AND s.source NOT LIKE 'unittest.%'))
  AND NOT EXISTS (
    SELECT 1 FROM _guards g
    WHERE g.miss_id = m.id
      AND (g.kind IN ('acknowledged', 'probe', 'expects failure', 'other Python', 'Python version', 'library version', 'never runs', 'type checking')
           OR g.kind IN ('catches', 'catches alone') AND g.detail = 'TypeError'))
  AND NOT EXISTS (
    SELECT 1 FROM _ignores i
    WHERE i.file = m.file AND i.line IN (m.line, m.first_line, m.last_line) AND COALESCE(i.kind, 'type_misuse') = 'type_misuse')
