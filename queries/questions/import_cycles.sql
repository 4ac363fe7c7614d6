-- The groups of files that import each other while they load, each under the name of its first file.
-- An import counts if its statement starts a line, which leaves out those in functions and under `if TYPE_CHECKING`.

WITH RECURSIVE
starts AS (
  -- Twice the line, plus one for an import: the greatest then says what kind of statement came last.
  SELECT file, line, 2 * line + IF(LEFT(text, 5) = 'from ' OR LEFT(text, 7) = 'import ', 1, 0) AS mark
  FROM source_lines
  WHERE ASCII(text) BETWEEN 65 AND 122
),
links AS (
  SELECT DISTINCT file, target_file
  FROM (SELECT i.file, i.target_file, MAX(s.mark) AS mark
        FROM (SELECT DISTINCT file, line, target_file FROM imports WHERE target_file <> file) i
        JOIN starts s ON s.file = i.file
        WHERE s.line <= i.line
        GROUP BY i.file, i.line, i.target_file) marked
  WHERE mark % 2 = 1
),
-- A group's first file reaches the others through later files alone, so no walk needs to visit an earlier one.
forward (origin, file) AS (
  SELECT file, target_file FROM links WHERE target_file > file
  UNION
  SELECT w.origin, l.target_file FROM forward w JOIN links l ON l.file = w.file WHERE l.target_file >= w.origin
),
backward (origin, file) AS (
  SELECT origin, file FROM forward WHERE origin = file
  UNION
  SELECT w.origin, l.file FROM backward w JOIN links l ON l.target_file = w.file WHERE l.file > w.origin
)
SELECT MIN(b.origin) AS first_file, b.file
FROM backward b JOIN forward f ON f.origin = b.origin AND f.file = b.file
GROUP BY b.file
ORDER BY first_file, b.file
