-- A format string that is malformed or does not fit its values: with `%`, with `str.format`, or in a logging call.
--
-- misses: format_syntax, format_count, format_key, format_value

SELECT 'bad_format' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT(CASE m.kind
                WHEN 'format_syntax' THEN CONCAT('`', m.name, '` is not a valid placeholder here.')
                WHEN 'format_count' THEN CONCAT('`', m.name, '` takes ', m.expected, IF(m.expected = '1', ' value', ' values'), ', but is given ', m.actual, '.')
                WHEN 'format_key' THEN CONCAT('The placeholder `', m.name, '` is given no value.')
                ELSE CONCAT('`', m.name, '` needs ', m.expected, ', not ', m.actual, '.')
              END,
              IF(m.owner IS NULL, '', ' Logging prints a traceback in place of the message.')) AS message,
       evidence('expected', m.expected, 'actual', m.actual) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('bad_format', m.scope, m.kind, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
