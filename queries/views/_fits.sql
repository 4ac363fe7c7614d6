-- How the arguments of a call compare with each signature that it may reach.

SELECT s.id, s.miss_id, s.nearness, s.file, s.line,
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
