-- A use of something that the change removed, renamed, made async or gave another signature. It needs an earlier state:
-- that of --since, of an agent's turn, or of an edit. Where another kind reports the same place, that one gets this evidence.
--
-- misses: broken

SELECT 'broken_reference' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT('`', CONCAT_WS('.', m.owner, m.name), IF(m.is_call, '()', ''), '` was ', b.fate, IF(m.expected = 'async', ': add `await`.', '.')) AS message,
       evidence('change', b.fate, 'did_you_mean', IF(m.expected = 'renamed', m.counterpart, NULL)) AS evidence,
       IF({doubted}, 'likely', 'high') AS confidence,
       'revise' AS action,
       fingerprint('broken_reference', m.scope, m.owner, m.name) AS fingerprint
FROM _misses m
JOIN (SELECT id, CASE expected
                   WHEN 'renamed' THEN CONCAT('renamed to `', counterpart, '` in ', actual)
                   WHEN 'signature' THEN CONCAT('changed to take `', counterpart, '` in ', actual)
                   WHEN 'async' THEN CONCAT('made async in ', actual)
                   ELSE CONCAT('removed from ', actual) END AS fate
      FROM _misses WHERE kind = 'broken') b ON b.id = m.id
WHERE {unexcused}
