-- The definitions of a name in the project, or what the name means in one file. The first row is the answer.
-- It is missing only if nothing could supply it at run time; where one of the excuses of hc verify applies, it is unknown.

WITH starts AS (
  SELECT l.found, l.reached, l.qualname, l.kind, l.file, l.line, l.defined_at, l.suggestions,
         {reason('symbol', :symbol, :file)} AS doubt
  FROM _lookup('symbol', :symbol, :file) l
  LEFT JOIN _lookup_misses('symbol', :symbol, :file) m ON m.id = l.miss_id)
SELECT IF(found, 'exists', IF(doubt IS NULL, 'missing', 'unknown')) AS status, doubt AS unknown_because,
       qualname, kind, file, line, defined_at, CAST(suggestions AS JSON) AS suggestion
FROM starts
ORDER BY found DESC, doubt IS NULL, kind <=> 'module', file, line, qualname, LENGTH(reached) DESC, reached
