-- The files that changes reach, by imports and edges, and which of them are tests.
-- Those further away than the depth get the depth after it, so that a search that was cut short shows.

WITH RECURSIVE
seeds AS (
  SELECT path AS file, 0 AS depth, path AS via FROM JSON_TABLE(:changed, '$[*]' COLUMNS (path LONGTEXT PATH '$')) changed
  UNION
  -- A deleted file is known by its module's name, or by a name that ends its path and now imports nothing.
  SELECT l.file, 1, g.path
  FROM (SELECT * FROM JSON_TABLE(:gone, '$[*]' COLUMNS (path LONGTEXT PATH '$.path', module LONGTEXT PATH '$.module', sure INT PATH '$.sure')) names) g
  JOIN _file_links l ON l.module = g.module
  WHERE g.sure OR NOT l.found
),
-- For --name-matches: a file that uses a name on an unknown receiver, and each file that defines that name.
matches AS (
  SELECT DISTINCT u.file, d.file AS target_file
  FROM (SELECT DISTINCT file, name FROM edges WHERE by_name) u
  JOIN (SELECT DISTINCT file, name FROM _nodes WHERE kind <> 'module' AND file IS NOT NULL) d ON d.name = u.name
),
-- Whoever runs an override has to load its file. Where imports show who does, a caller of the base is a far
-- guess, and counts as four steps. A file that nothing imports is loaded out of sight, as a plugin is.
imported AS (
  SELECT DISTINCT target_file FROM _file_links WHERE how = 'import' AND target_file IS NOT NULL AND NOT file REGEXP '(^|/)(tests?/|test_[^/]*$|(tests?|conftest)[.]py$)|_test[.]py$'
),
walk (file, name, depth) AS (
  SELECT /*+ KEEP_LEAST */ file, LEFT(file, 0), depth FROM seeds
  UNION
  SELECT /*+ JOIN_ORDER(w, l) LOOKUP_JOIN(w, l) */ l.file, '',
         LEAST(w.depth + IF(l.how = 'dispatch' AND w.file IN (SELECT target_file FROM imported), 4, 1), :depth + 1)
  FROM walk w JOIN _file_links l ON l.target_file = w.file
  -- A test's own subclass runs only in the tests that import it.
  WHERE l.how <> 'dispatch' OR NOT w.file REGEXP '(^|/)(tests?/|test_[^/]*$|(tests?|conftest)[.]py$)|_test[.]py$'
  UNION
  -- A name match takes two steps, from a file to its names and on to their users, so that no name is followed twice.
  SELECT /*+ JOIN_ORDER(w, n) LOOKUP_JOIN(w, n) */ '', n.name, w.depth
  FROM walk w JOIN _nodes n ON n.file = w.file WHERE :name_matches AND n.kind <> 'module'
  UNION
  SELECT /*+ JOIN_ORDER(w, e) LOOKUP_JOIN(w, e) */ e.file, '', LEAST(w.depth, :depth) + 1
  FROM walk w JOIN edges e ON e.name = w.name WHERE :name_matches AND e.by_name
),
nearest AS (SELECT file, MIN(depth) AS depth FROM walk WHERE name = '' GROUP BY file),
-- pytest's names, and unittest's where the file has a subclass with a test in it.
tests AS (
  SELECT file FROM files WHERE file REGEXP '(^|/)(test_[^/]*|[^/]*_test|tests?)[.]py$'
  UNION
  SELECT b.file FROM bases b JOIN _nodes m ON m.file = b.file
  WHERE b.file REGEXP '(^|/)test[^/]*[.]py$' AND m.kind = 'function' AND LEFT(m.name, 4) = 'test' AND m.qualname = CONCAT(b.owner, '.', m.name)
),
-- The least of these texts is the nearest way to a file: two digits of depth, and the file before it.
ways (file, way) AS (
  SELECT file, CONCAT(LPAD(depth, 2, '0'), via) FROM seeds
  UNION ALL
  SELECT l.file,
         CONCAT(LPAD(LEAST(w.depth + IF(l.how = 'dispatch' AND w.file IN (SELECT target_file FROM imported), 4, 1), :depth + 1), 2, '0'), w.file)
  FROM nearest w JOIN _file_links l ON l.target_file = w.file
  WHERE l.how <> 'dispatch' OR NOT w.file REGEXP '(^|/)(tests?/|test_[^/]*$|(tests?|conftest)[.]py$)|_test[.]py$'
  UNION ALL
  SELECT m.file, CONCAT(LPAD(LEAST(w.depth, :depth) + 1, 2, '0'), w.file)
  FROM nearest w JOIN matches m ON m.target_file = w.file
  WHERE :name_matches
  UNION ALL
  -- A conftest.py runs with every test below it.
  SELECT t.file, CONCAT(LPAD(GREATEST(c.depth, 1), 2, '0'), c.file)
  FROM nearest c JOIN tests t ON LEFT(t.file, CHAR_LENGTH(c.file) - 11) = LEFT(c.file, CHAR_LENGTH(c.file) - 11)
  WHERE RIGHT(CONCAT('/', c.file), 12) = '/conftest.py'
)
SELECT f.file,
       CASE WHEN r.depth IS NULL THEN 'unparsed' WHEN r.depth = 0 THEN 'changed' WHEN r.depth <= :depth THEN 'reached' ELSE 'beyond depth' END AS role,
       t.file IS NOT NULL AS is_test, r.depth, IF(r.depth BETWEEN 1 AND :depth, r.via, NULL) AS via
FROM files f
LEFT JOIN (SELECT file, CAST(LEFT(MIN(way), 2) AS SIGNED) AS depth, SUBSTRING(MIN(way), 3) AS via FROM ways GROUP BY file) r ON r.file = f.file
LEFT JOIN tests t ON t.file = f.file
WHERE r.depth IS NOT NULL OR f.status IN ('syntax error', 'not checked')
ORDER BY f.file
