-- A package imports one that stands before it in the setting, which lists them from the top layer down.
--
-- scope: file

SELECT DISTINCT i.file, i.line, high.name AS symbol, CONCAT(low.name, ' must not import ', high.name, '.') AS message
FROM files f
JOIN {names} low ON LOCATE(CONCAT(low.name, '.'), CONCAT(f.module, '.')) = 1
JOIN imports i ON i.file = f.file
JOIN {names} high ON high.position < low.position AND LOCATE(CONCAT(high.name, '.'), CONCAT_WS('.', i.module, i.name, '')) = 1
WHERE LOCATE(CONCAT(high.name, '.'), CONCAT(f.module, '.')) <> 1
