-- A pytest fixture that nothing provides, or a name in `parametrize` that its test does not take.
--
-- misses: fixture, parametrized_name

SELECT 'unknown_fixture' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       IF(m.kind = 'fixture',
          CONCAT('`', m.owner, '` asks for the fixture `', m.name, '`, which is not in its module, a conftest.py above it or an installed plugin.'),
          CONCAT('`', m.name, '` is parametrized, but `', m.owner, '` does not take it.')) AS message,
       evidence('did_you_mean', m.did_you_mean, 'available_names', CAST(m.attributes AS JSON)) AS evidence,
       IF({doubted}, 'likely', 'high') AS confidence,
       'revise' AS action,
       fingerprint('unknown_fixture', m.scope, m.kind, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
