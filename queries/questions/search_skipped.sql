-- The files that a search would cover, but that could not be read.

SELECT f.file, f.reason
FROM files f
WHERE f.status = 'not checked' AND glob_match(f.file, :glob)
  AND NOT EXISTS (SELECT 1 FROM source_lines l WHERE l.file = f.file)
ORDER BY f.file
