-- A shell runs a command that is not a constant, so a value in it could add commands of its own.
--
-- scope: file

SELECT c.file, c.line, c.col, c.name AS symbol,
       CONCAT(c.callee, '() gives a shell a computed command. Pass a list of arguments, with no shell.') AS message
FROM call_sites c
JOIN arguments a ON a.call_id = c.id
WHERE (c.callee LIKE 'subprocess.%' OR c.callee IN ('os.system', 'os.popen', 'asyncio.create_subprocess_shell'))
  AND (a.position = 1 OR a.keyword IN ('args', 'cmd', 'command'))
  AND a.value IS NULL
  AND (c.callee NOT LIKE 'subprocess.%' OR c.callee IN ('subprocess.getoutput', 'subprocess.getstatusoutput')
       OR EXISTS (SELECT 1 FROM arguments s WHERE s.call_id = c.id AND s.keyword = 'shell' AND s.value IN ('True', '1')))
