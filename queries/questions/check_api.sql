-- Whether a dotted name exists, in the standard library, an installed package or the project.
-- It is missing only if nothing could supply it at run time; where one of the excuses of hc verify applies, it is unknown.

WITH starts AS (
  SELECT l.found, l.reached, l.qualname, l.kind, l.origin, l.defined_at, l.signatures, l.installed, l.advice, l.suggestions, l.fields,
         {reason('api', :api, '')} AS doubt
  FROM _lookup('api', :api, '') l
  LEFT JOIN _lookup_misses('api', :api, '') m ON m.id = l.miss_id)
SELECT IF(found, 'exists', IF(doubt IS NULL, 'missing', 'unknown')) AS status,
       CASE
         WHEN found OR doubt IS NOT NULL THEN NULL
         WHEN reached IS NULL THEN 'unknown module'
         ELSE 'Attribute not found on module'
       END AS reason,
       doubt AS unknown_because, IF(found, NULL, reached) AS owner, qualname, kind, origin, defined_at,
       CAST(signatures AS JSON) AS signatures, installed, advice, CAST(suggestions AS JSON) AS suggestion,
       CAST(fields AS JSON) AS fields
FROM starts
ORDER BY found DESC, doubt IS NULL, LENGTH(reached) DESC
LIMIT 1
