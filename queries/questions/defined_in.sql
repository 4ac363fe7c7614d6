-- The definitions in one file whose qualified name is a name, or ends in it. The outermost comes first.

SELECT qualname, kind, file, line
FROM symbols
WHERE file = :file AND RIGHT(CONCAT('.', qualname), CHAR_LENGTH(:symbol) + 1) = CONCAT('.', :symbol)
ORDER BY CHAR_LENGTH(qualname), line
