-- Functions, classes, methods and module variables that nothing alive uses.
-- hc verify does not run it. hc dead-code does, and can set the entry points, the paths to ignore and
-- whether tests count. The numbers are those of the rules in docs/dead-code.md.

WITH RECURSIVE
-- What is offered to code outside the project.
offered (id) AS (
  SELECT u.used_id FROM _uses u WHERE u.how = 'export' AND NOT u.in_test                   -- 7
  UNION ALL
  SELECT t.definition_id FROM _traits t WHERE t.trait IN ('typed', 'documented')           -- 8
  UNION ALL
  SELECT d.id FROM _definitions d JOIN _definitions o ON o.id = d.owner_id                 -- 12
  WHERE :has_entrypoints
    AND (d.name IN (:entrypoints) OR d.qualname IN (:entrypoints) OR CONCAT(o.name, '.', d.name) IN (:entrypoints)
         OR o.kind = 'module' AND o.qualname IN (:entrypoints) AND LEFT(d.name, 1) <> '_')),
roots (id) AS (
  SELECT d.id FROM _definitions d WHERE d.owner_id = 0 AND (:tests OR NOT d.in_test)       -- 2
  UNION ALL
  SELECT d.id FROM _traits t JOIN _definitions d ON d.id = t.definition_id                 -- 9, 10, 12
  WHERE t.trait IN ('decorated', 'registered', 'convention', 'ignored') AND (:tests OR NOT d.in_test)
  UNION ALL
  -- With what is offered come its public methods, and with a method its class.
  SELECT COALESCE(u.used_id, IF(d.kind = 'method' AND part.n = 1, d.owner_id, d.id))
  FROM offered o
  JOIN _definitions d ON d.id = o.id
  JOIN (SELECT 0 AS n UNION ALL SELECT 1) part
  LEFT JOIN _uses u ON u.user_id = d.id AND u.how = 'public members' AND part.n = 1),
-- A method needs both its class and a use of its name (4). This pass lets a class stand for all its methods...
held (id) AS (
  SELECT id FROM roots
  UNION
  SELECT u.used_id FROM held h JOIN _uses u ON u.holder_id = h.id
  WHERE :tests OR NOT u.in_test),
-- ...and this one asks for the name, in the classes that the first reached.
live (id) AS (
  SELECT id FROM roots
  UNION
  SELECT u.used_id FROM live l JOIN _uses u ON u.user_id = l.id
  WHERE u.how <> 'public members' AND (:tests OR NOT u.in_test)
    AND (u.class_id IS NULL OR u.class_id IN (SELECT id FROM held))),
-- What is dead while its owner lives, so that a dead class stands for its methods (1).
dead (id) AS (
  SELECT d.id
  FROM _definitions d
  JOIN (SELECT 0 AS n UNION ALL SELECT 1) owner
  LEFT JOIN live l ON l.id = IF(owner.n = 1, d.owner_id, d.id)
  WHERE d.owner_id <> 0 AND IF(owner.n = 1, l.id IS NOT NULL, l.id IS NULL)
  GROUP BY d.id HAVING COUNT(*) = 2)
SELECT 'dead_code' AS kind, d.file, d.line, d.col, d.name AS symbol, o.name AS owner,
       CONCAT('The ', d.kind, ' `', d.qualname, '` is ',
              IF(l.users IS NULL, 'never used.', IF(:tests, 'used only by dead code.', 'used only by tests or dead code.'))) AS message,
       evidence('kind', d.kind, 'qualname', d.qualname, 'lines', d.line_count, 'used_only_by', CAST(l.users AS JSON)) AS evidence,
       'likely' AS confidence,
       'review' AS action,
       fingerprint('dead_code', d.kind, IF(d.kind = 'method', o.name, ''), d.name) AS fingerprint
FROM dead
JOIN _definitions d ON d.id = dead.id
JOIN _definitions o ON o.id = d.owner_id
JOIN _user_lists l ON l.definition_id = d.id
WHERE (:tests OR NOT d.in_test)
  AND (:ignore IS NULL OR NOT REGEXP_LIKE(d.file, :ignore, 'c'))
