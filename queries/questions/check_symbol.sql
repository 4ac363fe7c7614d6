-- The definitions of a name in the project, or what the name means in one file. The first row is the answer.
-- It is missing only if nothing could supply it at run time; where something could, it is unknown.

WITH starts AS (
  SELECT found, reached, qualname, kind, file, line, defined_at, suggestions,
         CASE
           WHEN found THEN NULL
           WHEN declared IS NOT NULL THEN CONCAT('declared but not installed: ', declared)
           WHEN opening IS NOT NULL THEN opening
           WHEN supplier IS NOT NULL THEN supplier
           WHEN open_if_spelled AND spelled_in IS NOT NULL THEN 'may be added at run time'
         END AS doubt
  FROM _lookup_symbol(:symbol, :file))
SELECT IF(found, 'exists', IF(doubt IS NULL, 'missing', 'unknown')) AS status, doubt AS unknown_because,
       qualname, kind, file, line, defined_at, CAST(suggestions AS JSON) AS suggestion
FROM starts
ORDER BY found DESC, doubt IS NULL, kind <=> 'module', file, line, qualname, LENGTH(reached) DESC, reached
