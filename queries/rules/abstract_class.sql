-- The construction of a class that has abstract methods left.
--
-- misses: abstract

SELECT 'abstract_class' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT('`', m.owner, '` cannot be constructed without its abstract method(s): ', m.expected, '.') AS message,
       evidence('missing', m.expected, 'defined_at', m.defined_at) AS evidence,
       IF({doubted}, 'likely', 'deterministic') AS confidence,
       'revise' AS action,
       fingerprint('abstract_class', m.scope, m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
