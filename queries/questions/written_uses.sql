-- The names that a symbol and its members read, each with what stands before it on its line.

SELECT r.name, r.target, r.is_call, LEFT(l.text, r.col - 1) AS preceding_text
FROM refs r JOIN source_lines l ON l.file = r.file AND l.line = r.line
WHERE r.file = :file AND (r.scope = :symbol OR LEFT(r.scope, CHAR_LENGTH(:symbol) + 1) = CONCAT(:symbol, '.'))
ORDER BY r.line, r.col
