-- A name that a framework looks up and nothing defines: a URL name, an endpoint, a template, a setting, a model's
-- field, or a name of a kind in [tool.hc.names].
--
-- misses: framework

SELECT 'unknown_name' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CASE m.expected
         WHEN 'field' THEN CONCAT('`', m.owner, '` has no field `', m.name, '`.')
         WHEN 'url' THEN CONCAT('No URL is named `', m.name, '`.')
         WHEN 'template' THEN CONCAT('The template `', m.name, '` does not exist.')
         ELSE CONCAT('The ', m.expected, ' `', m.name, '` is not defined.')
       END AS message,
       evidence('kind', m.expected, 'did_you_mean', m.did_you_mean, 'available_names', CAST(m.attributes AS JSON), 'defined_at', m.defined_at) AS evidence,
       IF({doubted}, 'likely', 'high') AS confidence,
       'revise' AS action,
       fingerprint('unknown_name', m.scope, CONCAT_WS(' ', m.expected, m.owner), m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
