-- Each dead definition, at every place that defines it.

SELECT f.evidence->>'$.qualname' AS symbol, f.file, COALESCE(s.line, f.line) AS line, f.evidence->>'$.kind' AS kind,
       f.evidence->'$.lines' AS line_count, f.evidence->'$.used_only_by' AS used_only_by
FROM dead_code f
LEFT JOIN symbols s ON s.qualname = f.evidence->>'$.qualname' AND s.file = f.file
ORDER BY f.file, f.line, f.col, s.line
