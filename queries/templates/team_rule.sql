SELECT {kind} AS kind, CONCAT(r.file) AS file, CAST(r.line AS SIGNED) AS line, CAST({col} AS SIGNED) AS col,
       CONCAT({symbol}) AS symbol, CONCAT({owner}) AS owner, CONCAT(r.message) AS message, CAST({evidence} AS JSON) AS evidence,
       CONCAT({confidence}) AS confidence, CONCAT({action}) AS action, fingerprint({kind}, {fingerprint}) AS fingerprint
FROM (
{rule}
) r
WHERE NOT EXISTS (SELECT 1 FROM _ignores i WHERE i.file = r.file AND i.line = r.line AND COALESCE(i.kind, {kind}) = {kind})
