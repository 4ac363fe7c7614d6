-- A key that a TypedDict does not declare, or a name that no member of an Enum has.
--
-- misses: key, enum_name

SELECT 'missing_key' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT('`', m.owner, '` has no ', IF(m.kind = 'key', 'key', 'member'), ' `', m.name, '`.') AS message,
       evidence('did_you_mean', m.did_you_mean, 'available_names', CAST(m.attributes AS JSON), 'defined_at', m.defined_at) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('missing_key', m.scope, m.owner, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
