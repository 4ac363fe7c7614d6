-- A Flask or FastAPI route has none of the decorators in the setting, such as login_required, below its own.
-- One above it does not count: the route has been registered without it.
--
-- scope: file

SELECT r.file, r.line, r.col, r.owner AS symbol,
       CONCAT('The route ', r.owner, ' needs ', (SELECT GROUP_CONCAT(CONCAT('@', n.name) ORDER BY n.position SEPARATOR ' or ') FROM {names} n), ' below @', r.name, '.') AS message
FROM decorators r
WHERE r.name IN ('route', 'api_route', 'websocket', 'get', 'head', 'options', 'post', 'put', 'patch', 'delete')
  AND SUBSTRING_INDEX(r.target, '.', 1) IN ('flask', 'quart', 'fastapi', 'starlette')
  AND NOT EXISTS (SELECT 1 FROM decorators d JOIN {names} n ON n.name IN (d.name, d.target)
                  WHERE d.owner_id = r.owner_id AND d.position > r.position)
