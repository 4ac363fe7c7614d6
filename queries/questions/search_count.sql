-- How many lines a search matches, those past its limit too.

SELECT count(*) AS total
FROM source_lines
WHERE glob_match(file, :glob) AND regex_find(text, :pattern) IS NOT NULL
