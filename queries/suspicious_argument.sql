-- An argument whose known class is unrelated to the one that its parameter declares, such as a User
-- passed for a UserID. Python does not check annotations, so this is never more than likely.

SELECT 'suspicious_argument' AS kind, m.file, m.line, m.col, m.name AS symbol, NULL AS owner,
       CONCAT('`', m.name, '` is given `', SUBSTRING_INDEX(p.given, '.', -1), '` for `', m.detail,
              '`, which is declared `', m.owner, '`.') AS message,
       evidence('expected', m.owner, 'actual', SUBSTRING_INDEX(p.given, '.', -1), 'did_you_mean', p.fitting, 'is_call', m.is_call,
                'defined_at', m.defined_at) AS evidence,
       'likely' AS confidence, 'review' AS action,
       fingerprint('suspicious_argument', m.scope, m.name, m.detail) AS fingerprint
FROM _pairings p
JOIN _misses m ON m.id = p.miss_id
WHERE p.is_first
  -- No class that the argument may have is, or can pass for, a class that is declared.
  AND NOT EXISTS (
    SELECT 1 FROM _pairings other
    WHERE other.miss_id = m.id AND (other.relation IS NOT NULL OR other.structural OR other.disguised OR other.lookalike))
  -- Libraries and their stubs are loose about which built-in types they take, so one side must be a class of substance.
  AND NOT (p.given LIKE 'builtins.%' AND p.wanted LIKE 'builtins.%' AND m.origin <> 'project')
  -- Anything has a truth value.
  AND p.wanted <> 'builtins.bool'
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
  AND NOT EXISTS (
    SELECT 1 FROM _guards g
    WHERE g.miss_id = m.id
      AND (g.kind IN ('acknowledged', 'asserts raises', 'expects failure', 'other Python', 'library version', 'never runs', 'type checking')
           OR g.kind IN ('catches', 'catches alone') AND g.detail = 'TypeError'))
  AND NOT EXISTS (
    SELECT 1 FROM _ignores i
    WHERE i.file = m.file AND i.line IN (m.line, m.first_line, m.last_line) AND COALESCE(i.kind, 'suspicious_argument') = 'suspicious_argument')
