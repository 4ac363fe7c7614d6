-- An async function calls something that stops the event loop until it returns.
--
-- scope: file

SELECT c.file, c.line, c.col, c.name AS symbol,
       CONCAT(COALESCE(c.import_name, c.name), '() blocks the event loop in async ', f.name, '(). Await an async version, or use asyncio.to_thread().') AS message
FROM call_sites c
JOIN functions f ON f.id = c.function_id
WHERE f.is_async AND NOT c.is_awaited
  AND (c.callee IN ('time.sleep', 'builtins.input', 'os.system', 'os.wait', 'os.waitpid', 'urllib.request.urlopen', 'socket.create_connection',
                    'subprocess.run', 'subprocess.call', 'subprocess.check_call', 'subprocess.check_output', 'subprocess.getoutput',
                    'subprocess.getstatusoutput', 'subprocess.Popen.wait', 'subprocess.Popen.communicate')
       OR c.name IN ('request', 'get', 'head', 'options', 'post', 'put', 'patch', 'delete', 'send')
          AND (c.import_name IN (CONCAT('requests.', c.name), CONCAT('httpx.', c.name))
               OR c.receiver IN ('requests.sessions.Session', 'httpx._client.Client'))
       OR c.callee LIKE 'requests.api.%')
