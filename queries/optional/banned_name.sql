-- A use of one of the dotted names in the setting, under whatever alias.
--
-- scope: file

SELECT r.file, r.line, r.col, r.name AS symbol, CONCAT('Do not use ', n.name, '.') AS message
FROM {names} n
JOIN refs r ON r.target = n.name
UNION
SELECT c.file, c.line, c.col, c.name, CONCAT('Do not use ', n.name, '.')
FROM {names} n
JOIN call_sites c ON c.import_name = n.name
