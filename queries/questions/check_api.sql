-- Whether a dotted name exists, in the standard library, an installed package or the project.
-- It is missing only if nothing could supply it at run time; where something could, it is unknown.

WITH starts AS (
  SELECT found, reached, qualname, kind, origin, defined_at, signatures, installed, advice, suggestions,
         CASE
           WHEN found THEN NULL
           WHEN declared IS NOT NULL THEN CONCAT('declared but not installed: ', declared)
           WHEN opening IS NOT NULL THEN opening
           WHEN supplier IS NOT NULL THEN supplier
           WHEN open_if_spelled AND spelled_in IS NOT NULL THEN 'may be added at run time'
         END AS doubt
  FROM _lookup_api(:api))
SELECT IF(found, 'exists', IF(doubt IS NULL, 'missing', 'unknown')) AS status,
       CASE
         WHEN found OR doubt IS NOT NULL THEN NULL
         WHEN reached IS NULL THEN 'unknown module'
         ELSE 'Attribute not found on module'
       END AS reason,
       doubt AS unknown_because, IF(found, NULL, reached) AS owner, qualname, kind, origin, defined_at,
       CAST(signatures AS JSON) AS signatures, installed, advice, CAST(suggestions AS JSON) AS suggestion
FROM starts
ORDER BY found DESC, doubt IS NULL, LENGTH(reached) DESC
LIMIT 1
