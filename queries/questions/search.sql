-- The source lines that match a regular expression, in the files that match a glob.
-- The table is kept by file and line, so without a sort the scan ends at the limit.

SELECT file, line, regex_find(text, :pattern) AS `match`, text, symbol
FROM source_lines
WHERE glob_match(file, :glob) AND regex_find(text, :pattern) IS NOT NULL
LIMIT :limit
