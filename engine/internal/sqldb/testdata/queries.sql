-- Each of these must give MySQL's rows.

-- Access paths
SELECT * FROM refs
TABLE classes
SELECT count(*) FROM refs
SELECT count(*) FROM refs, classes
SELECT max(id), min(name) FROM refs
SELECT DISTINCT * FROM members
SELECT name AS n, line FROM refs ORDER BY hint LIMIT 9
SELECT DISTINCT name AS line, guard FROM refs ORDER BY line, guard
SELECT *, id AS n FROM refs HAVING line > 3
SELECT name AS n, (SELECT count(*) FROM members m WHERE m.line = r.line) AS c FROM refs r ORDER BY c, n
SELECT x.n, x.guard FROM (SELECT name AS n, guard FROM refs) x
SELECT DISTINCT name FROM members
SELECT id FROM refs ORDER BY hint DESC LIMIT 5 OFFSET 2
SELECT id FROM refs WHERE name = 'a1'
SELECT id FROM refs WHERE name = 'a1' COLLATE utf8mb4_0900_ai_ci
SELECT id FROM refs WHERE name COLLATE utf8mb4_0900_ai_ci = 'E1'
SELECT id FROM refs WHERE name > 'a1' AND name <= 'é0'
SELECT id FROM refs WHERE name IN ('a1', 'A0') AND class_id BETWEEN 2 AND 9
SELECT id FROM refs WHERE id = '7' OR id = 8.0
SELECT id FROM refs WHERE id = '7'
SELECT id FROM refs WHERE id < 18446744073709551615 AND called = TRUE
SELECT id FROM refs WHERE class_id <=> NULL
SELECT id FROM refs WHERE class_id NOT IN (SELECT base FROM classes WHERE base IS NOT NULL)
SELECT id FROM refs r WHERE name IN (SELECT name FROM members m WHERE m.class_id = r.class_id)
SELECT id FROM refs WHERE EXISTS (SELECT 1 FROM classes WHERE open IS NULL)
SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes WHERE r.called)
SELECT id FROM refs r WHERE EXISTS (SELECT count(*) FROM classes c WHERE c.id = r.class_id)
SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c WHERE EXISTS (SELECT 1 FROM members m WHERE m.line = r.line AND m.name = r.name))
SELECT id, EXISTS (SELECT 1 FROM members m WHERE m.line = r.line AND m.name = r.name) FROM refs r
SELECT id, (SELECT group_concat(m.name ORDER BY m.line, m.name) FROM members m WHERE m.class_id = r.class_id) FROM refs r
SELECT id, (SELECT m.name FROM members m WHERE m.class_id = r.class_id ORDER BY m.line, m.name LIMIT 1) FROM refs r
SELECT class_id, group_concat(id ORDER BY hint) FROM refs GROUP BY class_id HAVING max(line) > 3
SELECT id, row_number() OVER (PARTITION BY guard ORDER BY hint) FROM refs
SELECT id, hint FROM refs JOIN members USING (name, class_id)
SELECT * FROM refs NATURAL JOIN members
SELECT r.id, c.id FROM refs r RIGHT JOIN classes c ON c.id = r.class_id AND r.line = 3
SELECT r.id, c.id, m.name FROM refs r LEFT JOIN (classes c JOIN members m ON m.class_id = c.id) ON c.id = r.class_id AND m.line = r.line
SELECT r.id, c.id FROM refs r JOIN classes c ON c.id = r.class_id AND EXISTS (SELECT 1 FROM members m WHERE m.class_id = c.id AND m.name = r.name) LEFT JOIN classes b ON b.id = c.base
SELECT r.id, x.n FROM refs r JOIN (SELECT class_id, count(*) n FROM members WHERE line > 2 GROUP BY class_id) x ON x.class_id = r.class_id
SELECT x.id, c.name FROM (SELECT id, class_id FROM refs WHERE called LIMIT 50) x LEFT JOIN classes c ON c.id = x.class_id
SELECT r.id FROM refs r JOIN (SELECT 1 n UNION SELECT 2) x ON x.n = r.line WHERE r.class_id IS NULL OR r.class_id > 3
SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.name IN ('a1', 'A0', 'none') AND r.class_id IS NOT NULL
SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.class_id IS NULL
SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.id > 4.5 AND r.id <= 9
SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.name < 'a1' AND r.name <> 'A0'
SELECT r.id, x.name FROM refs r, LATERAL (SELECT name FROM members m WHERE m.class_id = r.class_id AND m.line = r.line) x
SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM (SELECT name FROM members m WHERE m.class_id = r.class_id) x WHERE x.name = r.name)
SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c JOIN (SELECT class_id, name FROM members WHERE line > 4) x ON x.class_id = c.id WHERE x.name = r.name AND c.id = r.class_id)
SELECT id FROM refs r WHERE r.name IN (SELECT name FROM members m WHERE m.line = r.line UNION SELECT name FROM classes c WHERE c.id = r.class_id)
WITH x AS (SELECT id, name, class_id FROM refs WHERE target IS NULL) SELECT id FROM x WHERE NOT EXISTS (SELECT 1 FROM members m WHERE m.class_id = x.class_id AND m.name = x.name) UNION ALL SELECT id FROM x WHERE name = 'a0'
WITH x AS (SELECT id, name FROM refs WHERE line < 3) SELECT a.id, b.id FROM x a JOIN x b ON a.name = b.name
WITH RECURSIVE up AS (SELECT id, base FROM classes WHERE id > 9 UNION SELECT up.id, c.base FROM up JOIN classes c ON c.id = up.base) SELECT * FROM up
WITH counted AS (SELECT r.id, r.class_id, r.called, (SELECT count(*) FROM members m WHERE m.class_id = r.class_id AND m.line < r.line) AS n FROM refs r WHERE r.class_id IS NOT NULL) SELECT id FROM counted c WHERE NOT EXISTS (SELECT 1 FROM counted o WHERE o.class_id = c.class_id AND o.n > c.n)
WITH counted AS (SELECT r.id, r.class_id, r.called, (SELECT count(*) FROM members m WHERE m.class_id = r.class_id AND m.line < r.line) AS n FROM refs r WHERE r.class_id IS NOT NULL) SELECT id, (SELECT min(o.n) FROM counted o WHERE o.class_id = c.class_id) FROM counted c WHERE id < 20
