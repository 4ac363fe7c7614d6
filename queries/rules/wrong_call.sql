-- A call with too many or too few arguments, or with an unknown, repeated or missing keyword.
-- It must fail against every signature that it may reach: overloads, overrides in subclasses, and
-- functions stored in the method's place. Constructors count, those of dataclasses too. A call that the method takes
-- is also reported where it may reach an override that does not.
--
-- misses: call, override

SELECT 'wrong_call' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CONCAT('`', m.name, '`', IF(m.kind = 'override', CONCAT(', which overrides `', m.counterpart, '`, '), ' '),
              CASE WHEN f.rejected IS NOT NULL THEN CONCAT('does not accept keyword argument(s): ', f.rejected)
                   WHEN f.too_many THEN CONCAT('called with too many arguments: expected ', f.expected, ', got ', f.actual)
                   WHEN f.repeated IS NOT NULL THEN CONCAT('got multiple values for argument(s): ', f.repeated)
                   WHEN s.given_positional + s.given_keywords < s.min_positional THEN CONCAT('called with too few arguments: expected ', f.expected, ', got ', f.actual)
                   ELSE CONCAT('is missing required argument(s): ', f.missing) END, '.') AS message,
       evidence('expected', IF(f.rejected IS NULL, f.expected,
                               COALESCE((SELECT GROUP_CONCAT(p.name ORDER BY p.name SEPARATOR ', ') FROM _parameters p WHERE p.signature_id = f.id AND p.by_keyword), 'none')),
                'actual', COALESCE(f.rejected, f.actual), 'missing', f.missing, 'did_you_mean', s.did_you_mean,
                'signature', s.signature, 'defined_at', s.defined_at, 'passed_at', m.passed_at, 'installed', m.installed) AS evidence,
       CASE WHEN {doubted} THEN 'likely' WHEN m.inferred THEN 'high' ELSE 'deterministic' END AS confidence,
       'revise' AS action,
       fingerprint('wrong_call', m.scope, m.name, f.rejected, f.repeated, f.missing) AS fingerprint
FROM _fits f
JOIN _misses m ON m.id = f.miss_id
JOIN _signatures s ON s.id = f.id
WHERE f.nearness = 0 AND {unexcused}
