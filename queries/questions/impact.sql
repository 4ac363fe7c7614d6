-- What uses a symbol (dependents), and what of the project it uses (dependencies), up to a depth.
-- Each walk keeps to its direction, so a dependency's other users are not reached.
-- A class or module stands for its members too: the names from "SYMBOL." up to "SYMBOL/".

WITH RECURSIVE
inside AS (
  SELECT DISTINCT qualname FROM _nodes WHERE qualname >= :symbol AND qualname < :end AND (qualname = :symbol OR qualname > :start)
),
-- The walks stop one step short. The last is taken below, where it also notes the edge that it came by.
-- A name match takes two steps, to the name and on from it, so that namesakes do not each repeat the second.
up (symbol, name, depth) AS (
  SELECT /*+ KEEP_LEAST */ qualname, LEFT(qualname, 0), 0 FROM inside
  UNION
  SELECT /*+ JOIN_ORDER(w, e) LOOKUP_JOIN(w, e) */ e.source, '', w.depth + 1
  FROM up w JOIN edges e ON e.target = w.symbol WHERE w.depth + 1 < :depth
  UNION
  SELECT /*+ JOIN_ORDER(w, n) LOOKUP_JOIN(w, n) */ '', n.name, w.depth
  FROM up w JOIN _nodes n ON n.qualname = w.symbol WHERE :name_matches AND w.depth + 1 < :depth AND n.kind <> 'module'
  UNION
  SELECT /*+ JOIN_ORDER(w, e) LOOKUP_JOIN(w, e) */ e.source, '', w.depth + 1
  FROM up w JOIN edges e ON e.name = w.name WHERE :name_matches AND e.by_name
),
down (symbol, name, depth) AS (
  SELECT /*+ KEEP_LEAST */ qualname, LEFT(qualname, 0), 0 FROM inside
  UNION
  SELECT /*+ JOIN_ORDER(w, e) LOOKUP_JOIN(w, e) */ e.target, '', w.depth + 1
  FROM down w JOIN edges e ON e.source = w.symbol WHERE w.depth + 1 < :depth AND e.target_file IS NOT NULL
  UNION
  SELECT /*+ JOIN_ORDER(w, e) LOOKUP_JOIN(w, e) */ '', e.name, w.depth
  FROM down w JOIN edges e ON e.source = w.symbol WHERE :name_matches AND w.depth + 1 < :depth AND e.by_name
  UNION
  SELECT /*+ JOIN_ORDER(w, n) LOOKUP_JOIN(w, n) */ n.qualname, '', w.depth + 1
  FROM down w JOIN _nodes n ON n.name = w.name WHERE :name_matches AND n.kind <> 'module' AND n.kind <> 'outside'
),
-- The least of these texts is the nearest way to a symbol: two digits of depth, whether it is by name, and the symbol before it.
steps (role, symbol, way) AS (
  SELECT 'symbol', qualname, '000' FROM inside
  UNION ALL
  SELECT 'dependent', e.source, CONCAT(LPAD(w.depth + 1, 2, '0'), '0', w.symbol)
  FROM (SELECT symbol, MIN(depth) AS depth FROM up WHERE name = '' GROUP BY symbol) w JOIN edges e ON e.target = w.symbol
  UNION ALL
  SELECT 'dependency', e.target, CONCAT(LPAD(w.depth + 1, 2, '0'), '0', w.symbol)
  FROM (SELECT symbol, MIN(depth) AS depth FROM down WHERE name = '' GROUP BY symbol) w JOIN edges e ON e.source = w.symbol
  WHERE e.target_file IS NOT NULL
  UNION ALL
  SELECT 'dependent', e.source, CONCAT(LPAD(w.depth + 1, 2, '0'), '1', w.symbol)
  FROM (SELECT symbol, MIN(depth) AS depth FROM up WHERE name = '' GROUP BY symbol) w JOIN _nodes n ON n.qualname = w.symbol JOIN edges e ON e.name = n.name
  WHERE :name_matches AND e.by_name AND n.kind <> 'module'
  UNION ALL
  SELECT 'dependency', n.qualname, CONCAT(LPAD(w.depth + 1, 2, '0'), '1', w.symbol)
  FROM (SELECT symbol, MIN(depth) AS depth FROM down WHERE name = '' GROUP BY symbol) w JOIN edges e ON e.source = w.symbol JOIN _nodes n ON n.name = e.name
  WHERE :name_matches AND e.by_name AND n.kind <> 'module' AND n.kind <> 'outside'
)
SELECT s.role, s.symbol, CAST(LEFT(s.way, 2) AS SIGNED) AS depth, SUBSTRING(s.way, 4) AS via, SUBSTRING(s.way, 3, 1) = '1' AS by_name, n.file, n.line
FROM (SELECT role, symbol, MIN(way) AS way FROM steps GROUP BY role, symbol) s JOIN _nodes n ON n.qualname = s.symbol
WHERE s.role = 'symbol' OR NOT (s.symbol = :symbol OR s.symbol > :start AND s.symbol < :end)
ORDER BY s.role, depth, s.symbol, n.file, n.line
