-- A request that can wait for ever: requests and urlopen() have no timeout of their own.
--
-- scope: file

SELECT c.file, c.line, c.col, c.name AS symbol,
       CONCAT(COALESCE(c.import_name, c.name), '() can wait for ever. Give it a timeout.') AS message
FROM call_sites c
WHERE (c.callee = 'urllib.request.urlopen' OR c.callee LIKE 'requests.api.%'
       OR c.name IN ('request', 'get', 'head', 'options', 'post', 'put', 'patch', 'delete')
          AND (c.import_name = CONCAT('requests.', c.name) OR c.receiver = 'requests.sessions.Session'))
  AND NOT c.unpacks
  AND NOT EXISTS (SELECT 1 FROM arguments a WHERE a.call_id = c.id AND a.parameter = 'timeout' AND a.text <> 'None')
