-- The tests that changed definitions reach.
-- A test has to reach a method in two ways: by calls, where any attribute of that name counts, and by objects,
-- where whoever names a class has all its methods. Either errs towards more, so a test that one leaves out cannot run it.

WITH RECURSIVE
edits AS (
  SELECT * FROM JSON_TABLE(:edits, '$[*]' COLUMNS (
    `file` LONGTEXT PATH '$.file', `name` LONGTEXT PATH '$.name', sort LONGTEXT PATH '$.kind', what LONGTEXT PATH '$.what', acts INT PATH '$.acts')) edit
),
-- Of the files that are not Python, these are taken to matter only to code that names them. Any other may affect any test.
others AS (
  SELECT path, path REGEXP '(?i)^(\\.\\./)*((docs?|\\.github|\\.vscode|\\.idea|changes|changelog\\.d|news)/|[^/]*\\.(md|rst)$)|(^|/)(__pycache__/|\\.(pytest|mypy|ruff)_cache/|\\.(gitignore|editorconfig|pre-commit-config\\.yaml|readthedocs\\.ya?ml)$|(readme|licen[sc]e|changelog|changes|authors)(\\.(md|rst|txt))?$)' AS is_inert
  FROM JSON_TABLE(:untraced, '$[*]' COLUMNS (path LONGTEXT PATH '$')) untraced
),
edited AS (SELECT p.id, p.kind FROM edits e JOIN _parts p ON p.file = e.file AND p.name = e.name),
-- What still asks for a name that is gone, and what asks for a missing name since it was changed.
orphans AS (
  SELECT m.part_id AS id, m.on_load AND m.how = 'missing' AS on_load
  FROM edits e JOIN _mentions m ON m.name = SUBSTRING_INDEX(e.name, '.', -1)
  WHERE e.what = 'removed' AND e.name <> '' AND (m.home IS NULL OR m.home = e.file)
  UNION
  SELECT m.part_id, m.on_load FROM edited d JOIN _mentions m ON m.part_id = d.id WHERE m.how = 'missing'
),
seeds AS (
  SELECT id FROM edited
  UNION
  SELECT id FROM orphans
  UNION
  -- To name a class as a type runs none of its methods, so such a use counts only if the class itself has changed.
  SELECT u.user_id FROM edited d JOIN _part_uses u ON u.used_id = d.id WHERE u.how = 'type'
  UNION
  -- To take a method away changes its class, which may now inherit another.
  SELECT p.id FROM edits e JOIN _parts p ON p.file = e.file AND p.name = SUBSTRING_INDEX(e.name, '.', 1)
  WHERE e.sort = 'method' AND e.what = 'removed' AND e.name NOT LIKE '%.test%'
  UNION
  SELECT m.part_id FROM others o JOIN _mentions m ON m.name = SUBSTRING_INDEX(o.path, '/', -1)
  UNION
  -- A program that a test starts may be any of the project.
  SELECT part_id FROM _mentions
  WHERE how = 'process' AND EXISTS (SELECT 1 FROM edits e WHERE NOT e.file REGEXP '(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)[.]py$')
),
-- What calls the changed code. If a file does so as it loads, every test that loads it may fail.
callers (id) AS (
  SELECT id FROM edited WHERE kind <> 'module'
  UNION
  SELECT id FROM orphans
  UNION
  SELECT u.user_id FROM edited d JOIN _part_uses u ON u.used_id = d.id JOIN _parts p ON p.id = u.user_id
  WHERE d.kind IN ('variable', 'import') AND u.how = 'reference' AND p.kind IN ('function', 'method')
  UNION
  SELECT /*+ JOIN_ORDER(w, u) LOOKUP_JOIN(w, u) */ u.user_id FROM callers w JOIN _part_uses u ON u.used_id = w.id WHERE u.how = 'call'
),
-- The files whose loading has changed.
reloaded AS (
  SELECT e.file FROM edits e
  WHERE e.acts OR e.name = ''
     OR e.what = 'removed' AND (e.sort = 'class' OR e.name REGEXP '^(set_?[uU]p|tear_?[dD]own|pytest|__)')
     OR e.name = '__all__' AND EXISTS (SELECT 1 FROM imports i WHERE i.target_file = e.file AND i.name = '*')
  UNION
  SELECT p.file FROM orphans o JOIN _parts p ON p.id = o.id WHERE o.on_load
  UNION
  SELECT p.file FROM callers c JOIN _parts p ON p.id = c.id WHERE p.kind = 'module'
  UNION
  -- A deleted file is known as in affected.sql.
  SELECT l.file
  FROM (SELECT * FROM JSON_TABLE(:gone, '$[*]' COLUMNS (module LONGTEXT PATH '$.module', sure INT PATH '$.sure')) names) g
  JOIN _file_links l ON l.module = g.module
  WHERE g.sure OR NOT l.found
),
ways AS (SELECT 1 AS by_calls UNION ALL SELECT 0),
-- A step leads from a part to its users, from a file's own code to the file, and from a file to the code of those that load it.
steps (by_calls, id, file) AS (
  SELECT v.by_calls, s.id, LEFT(CAST(s.id AS CHAR), 0) FROM seeds s JOIN ways v
  UNION
  SELECT v.by_calls, NULL, r.file FROM reloaded r JOIN ways v
  UNION
  SELECT /*+ JOIN_ORDER(w, u) LOOKUP_JOIN(w, u) */ w.by_calls, u.user_id, ''
  FROM steps w JOIN _part_uses u ON u.used_id = w.id
  WHERE u.how NOT IN ('call', 'type') AND IF(w.by_calls, u.how <> 'member', u.how NOT IN ('method of that name', 'attribute', 'template') OR u.used_id < 0)
  UNION
  SELECT /*+ JOIN_ORDER(w, p) LOOKUP_JOIN(w, p) */ w.by_calls, NULL, p.file
  FROM steps w JOIN _parts p ON p.id = w.id WHERE p.name = ''
  UNION
  SELECT /*+ JOIN_ORDER(w, l) LOOKUP_JOIN(w, l) */ w.by_calls, NULL, l.file
  FROM steps w JOIN _file_links l ON l.target_file = w.file WHERE l.how IN ('import', 'package', 'string')
  UNION
  -- Where a file is loaded out of sight, its users stand for those that import it.
  SELECT /*+ JOIN_ORDER(w, p) LOOKUP_JOIN(w, p) */ w.by_calls, p.id, ''
  FROM steps w JOIN _parts p ON p.file = w.file WHERE p.name = ''
),
walk AS (SELECT by_calls, id, file FROM steps),
picks AS (
  SELECT w.by_calls, t.id FROM walk w JOIN _test_cases t ON t.id = w.id
  UNION
  SELECT w.by_calls, t.id FROM walk w JOIN _test_cases t ON t.file = w.file
  UNION
  SELECT w.by_calls, t.id FROM (SELECT by_calls FROM walk WHERE id = 0) w JOIN _test_cases t
  UNION
  -- A conftest.py is loaded for every test below it.
  SELECT c.by_calls, t.id
  FROM (SELECT by_calls, LEFT(file, CHAR_LENGTH(file) - 11) AS folder FROM walk WHERE RIGHT(CONCAT('/', file), 12) = '/conftest.py') c
  JOIN _test_cases t ON LEFT(t.file, CHAR_LENGTH(c.folder)) = c.folder
),
selected AS (SELECT id FROM picks GROUP BY id HAVING COUNT(*) = 2)
SELECT 'test' AS role, t.file, t.node_id, s.id IS NOT NULL OR EXISTS (SELECT 1 FROM others WHERE NOT is_inert) AS selected
FROM _test_cases t LEFT JOIN selected s ON s.id = t.id
UNION ALL
SELECT 'selects all', path, '', TRUE FROM others WHERE NOT is_inert
UNION ALL
SELECT 'unparsed', file, '', TRUE FROM files WHERE status IN ('syntax error', 'not checked')
ORDER BY file, node_id
