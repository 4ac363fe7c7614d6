-- The files that each file imports while it loads. A cycle of these is a circular dependency.
-- An import counts if its statement starts a line, which leaves out those in functions and under `if TYPE_CHECKING`.

WITH lines_in_order AS (
  -- Twice the line, plus one for an import: the greatest so far then says what kind of statement came last.
  SELECT file, line, '' AS target_file, 2 * line + IF(LEFT(text, 5) = 'from ' OR LEFT(text, 7) = 'import ', 1, 0) AS mark
  FROM source_lines
  WHERE ASCII(text) BETWEEN 65 AND 122
  UNION ALL
  SELECT DISTINCT file, line, target_file, 0 FROM imports WHERE target_file <> file
)
SELECT DISTINCT file, target_file
FROM (SELECT file, target_file, MAX(mark) OVER (PARTITION BY file ORDER BY line, mark DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS latest FROM lines_in_order) marked
WHERE target_file <> '' AND latest % 2 = 1
ORDER BY file, target_file
