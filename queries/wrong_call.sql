-- A call with too many or too few arguments, or with an unknown, repeated or missing keyword.
-- It must fail against every signature that it may reach: overloads, overrides in subclasses, and
-- functions stored in the method's place. Constructors count, those of dataclasses too.

WITH fits AS (
  SELECT s.id, s.miss_id, s.nearness,
         NOT s.var_positional AND s.given_positional > s.max_positional AS too_many,
         -- Keywords that no parameter takes.
         (SELECT GROUP_CONCAT(k.name ORDER BY k.name SEPARATOR ', ') FROM _keywords k
          WHERE k.miss_id = s.miss_id AND NOT s.var_keyword
            AND NOT EXISTS (SELECT 1 FROM _parameters p WHERE p.signature_id = s.id AND p.name = k.name AND p.by_keyword)) AS rejected,
         -- Parameters that get a value both by position and by keyword.
         (SELECT GROUP_CONCAT(p.name ORDER BY p.name SEPARATOR ', ') FROM _parameters p
          WHERE p.signature_id = s.id AND p.by_keyword AND p.position <= s.given_positional
            AND EXISTS (SELECT 1 FROM _keywords k WHERE k.miss_id = s.miss_id AND k.name = p.name)) AS repeated,
         -- Parameters that get none, and that unpacked arguments cannot fill.
         (SELECT GROUP_CONCAT(p.name ORDER BY p.position IS NULL, p.position, p.name SEPARATOR ', ') FROM _parameters p
          WHERE p.signature_id = s.id AND p.required
            AND (p.position IS NULL OR p.position > s.given_positional AND NOT s.given_star)
            AND NOT (p.by_keyword AND (s.given_double_star OR EXISTS (SELECT 1 FROM _keywords k WHERE k.miss_id = s.miss_id AND k.name = p.name)))) AS missing,
         CASE WHEN s.var_positional THEN CONCAT('at least ', s.min_positional, ' argument(s)')
              WHEN s.min_positional = s.max_positional THEN CONCAT('exactly ', s.min_positional, ' argument(s)')
              ELSE CONCAT(s.min_positional, '-', s.max_positional, ' argument(s)') END AS expected,
         IF(s.given_keywords = 0, CONCAT(s.given_positional, ' argument(s)'),
            CONCAT(s.given_positional, ' positional + ', s.given_keywords, ' keyword argument(s)')) AS actual
  FROM _signatures s
),
judged AS (
  SELECT fits.*,
         MAX(IF(NOT too_many AND rejected IS NULL AND repeated IS NULL AND missing IS NULL, 1, 0)) OVER (PARTITION BY miss_id) AS any_fits
  FROM fits
)
SELECT 'wrong_call' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT('`', m.name, '` ',
              CASE WHEN f.rejected IS NOT NULL THEN CONCAT('does not accept keyword argument(s): ', f.rejected)
                   WHEN f.too_many THEN CONCAT('called with too many arguments: expected ', f.expected, ', got ', f.actual)
                   WHEN f.repeated IS NOT NULL THEN CONCAT('got multiple values for argument(s): ', f.repeated)
                   WHEN s.given_positional + s.given_keywords < s.min_positional THEN CONCAT('called with too few arguments: expected ', f.expected, ', got ', f.actual)
                   ELSE CONCAT('is missing required argument(s): ', f.missing) END, '.') AS message,
       evidence('expected', IF(f.rejected IS NULL, f.expected,
                               COALESCE((SELECT GROUP_CONCAT(p.name ORDER BY p.name SEPARATOR ', ') FROM _parameters p WHERE p.signature_id = f.id AND p.by_keyword), 'none')),
                'actual', COALESCE(f.rejected, f.actual), 'missing', f.missing, 'did_you_mean', s.did_you_mean,
                'signature', s.signature, 'defined_at', s.defined_at, 'installed', m.installed) AS evidence,
       CASE
         -- The receiver is unknown, and no method of this name anywhere takes these arguments.
         WHEN EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id) THEN 'likely'
         -- Whatever implements an abstract collection or stream has parameters of its own.
         WHEN EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.is_protocol AND r.origin = 'stdlib') THEN 'likely'
         -- Someone has told another checker that they know better.
         WHEN EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind = 'acknowledged') THEN 'likely'
         WHEN m.inferred THEN 'high'
         ELSE 'deterministic'
       END AS confidence,
       'revise' AS action,
       fingerprint('wrong_call', m.scope, m.name, f.rejected, f.repeated, f.missing) AS fingerprint
FROM judged f
JOIN _misses m ON m.id = f.miss_id
JOIN _signatures s ON s.id = f.id
WHERE f.nearness = 0
  AND f.any_fits = 0
  -- The callee may be something else, whose parameters are not known.
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason <> 'unknown receiver')
  AND NOT EXISTS (SELECT 1 FROM _suppliers u WHERE u.miss_id = m.id)
  -- The code expects the call to fail, or is meant for another version.
  AND NOT EXISTS (
    SELECT 1 FROM _guards g
    WHERE g.miss_id = m.id
      AND (g.kind IN ('probe', 'other Python', 'Python version', 'never runs', 'type checking')
           OR g.kind IN ('catches', 'catches alone', 'fallback') AND g.detail = 'TypeError'
           OR g.kind = 'expects failure'
           OR g.detail IN ('Exception', 'BaseException') AND EXISTS (SELECT 1 FROM _guards a WHERE a.miss_id = m.id AND a.kind = 'asserts raises')
           OR m.origin = 'installed' AND g.kind IN ('library version', 'platform', 'availability')
           OR m.origin <> 'project' AND g.kind = 'fallback' AND g.detail IN ('AttributeError', 'ImportError')))
  AND NOT EXISTS (
    SELECT 1 FROM _ignores i
    WHERE i.file = m.file AND i.line IN (m.line, m.first_line, m.last_line) AND COALESCE(i.kind, 'wrong_call') = 'wrong_call')
