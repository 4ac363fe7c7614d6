-- SQL is put together from values, which a database should get as parameters.
--
-- scope: file

SELECT a.file, a.line, a.col, c.name AS symbol,
       CONCAT(c.name, '() gets SQL that is built from values. Pass them as parameters.') AS message
FROM call_sites c
JOIN arguments a ON a.call_id = c.id
WHERE (c.name IN ('execute', 'executemany', 'executescript', 'exec_driver_sql', 'read_sql', 'read_sql_query')
       AND (c.callee IS NULL OR c.receiver LIKE '%Cursor%' OR c.receiver LIKE '%Connection' OR c.receiver LIKE '%Session' OR c.callee LIKE 'pandas.%')
       OR c.name IN ('raw', 'RawSQL') AND c.callee LIKE 'django.%'
       OR c.name = 'text' AND COALESCE(c.callee, c.import_name) LIKE 'sqlalchemy.%')
  AND a.position = 1 AND a.is_formatted
