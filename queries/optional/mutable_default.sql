-- A parameter's default is a list, dict or set, which every call then shares.
--
-- scope: file

SELECT p.file, p.line, p.col, p.name AS symbol,
       CONCAT('Every call of ', p.owner, ' shares the default of ', p.name, '. Use None.') AS message
FROM params p
LEFT JOIN call_sites c ON c.id = p.default_id
WHERE c.callee IN ('builtins.list', 'builtins.dict', 'builtins.set', 'builtins.bytearray', 'collections.defaultdict', 'collections.deque')
   OR CONCAT(LEFT(p.default_value, 1), RIGHT(p.default_value, 1)) IN ('[]', '{}')
      AND NOT EXISTS (SELECT 1 FROM subscripts s WHERE s.file = p.file AND s.end_line = p.end_line AND s.end_col = p.end_col)
