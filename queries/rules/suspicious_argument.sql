-- An argument whose known class is unrelated to the one that its parameter declares, such as a User
-- passed for a UserID. Python does not check annotations, so this is never more than likely.
--
-- misses: argument

SELECT 'suspicious_argument' AS kind, m.file, m.line, m.col, m.name AS symbol, NULL AS owner,
       CONCAT('`', m.name, '` is given `', SUBSTRING_INDEX(p.given, '.', -1), '` for `', m.parameter,
              '`, which is declared `', m.owner, '`.') AS message,
       evidence('expected', m.owner, 'actual', SUBSTRING_INDEX(p.given, '.', -1), 'did_you_mean', p.fitting, 'is_call', m.is_call,
                'defined_at', m.defined_at) AS evidence,
       IF({doubted}, 'likely', 'high') AS confidence, 'review' AS action,
       fingerprint('suspicious_argument', m.scope, m.name, m.parameter) AS fingerprint
FROM _misses m
JOIN _pairings p ON p.miss_id = m.id AND p.is_first
WHERE {unexcused}
