-- What a tree-sitter query captures in the files that match a glob, with the line on which each capture starts.
-- The rows are kept by file and match, so they need no sort.

SELECT m.file, m.line, m.col, m.end_line, m.end_col, m.match_id, m.capture, m.text AS `match`, l.text, l.symbol,
       (SELECT count(*) FROM syntax_matches(:pattern) n WHERE glob_match(n.file, :glob)) AS total
FROM syntax_matches(:pattern) m
LEFT JOIN source_lines l ON l.file = m.file AND l.line = m.line
WHERE glob_match(m.file, :glob)
LIMIT :limit
