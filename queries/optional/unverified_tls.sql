-- A client is told not to check the server's certificate.
--
-- scope: file

SELECT a.file, a.line, a.col, a.keyword AS symbol,
       CONCAT(a.keyword, '=False lets anyone pose as the server. Remove it, or name a CA bundle.') AS message
FROM arguments a
JOIN call_sites c ON c.id = a.call_id
WHERE a.keyword IN ('verify', 'ssl', 'verify_ssl') AND a.value = 'False'
  AND SUBSTRING_INDEX(COALESCE(c.callee, c.import_name), '.', 1) IN ('requests', 'httpx', 'aiohttp')
