-- Where a symbol is defined, what uses it, and what it uses.
-- A class or module stands for its members too; their uses of each other are left out.
-- Those members are the names from "SYMBOL." up to "SYMBOL/".

WITH inside AS (
  SELECT DISTINCT qualname, name, kind <> 'module' AND kind <> 'outside' AS matchable
  FROM _nodes WHERE qualname >= :symbol AND qualname < :end AND (qualname = :symbol OR qualname > :start)
)
SELECT role, symbol, kind, file, line, member, by_name = 1 AS by_name, defined_as FROM (
  SELECT 'definition' AS role, qualname AS symbol, kind, file, line, qualname AS member, FALSE AS by_name, NULL AS defined_as
  FROM _nodes WHERE qualname = :symbol AND file IS NOT NULL
  UNION
  SELECT 'caller', e.source, e.kind, e.file, e.line, e.target, FALSE, NULL
  FROM inside i JOIN edges e ON e.target = i.qualname
  WHERE e.kind <> 'value' AND (e.target = :symbol OR NOT (e.source = :symbol OR e.source > :start AND e.source < :end))
  UNION
  SELECT 'callee', e.target, e.kind, d.file, d.line, '', FALSE, d.kind
  FROM inside i JOIN edges e ON e.source = i.qualname JOIN _nodes d ON d.qualname = e.target
  WHERE (e.kind <> 'value' OR e.source = :symbol) AND NOT (e.target > :start AND e.target < :end)
  -- The rest is for --name-matches: where the receiver is unknown, any symbol of that name may be meant.
  UNION
  SELECT 'caller', e.source, e.kind, e.file, e.line, i.qualname, TRUE, NULL
  FROM inside i JOIN edges e ON e.name = i.name
  WHERE :name_matches AND e.by_name AND i.matchable
    AND e.kind <> 'value' AND (i.qualname = :symbol OR NOT (e.source = :symbol OR e.source > :start AND e.source < :end))
  UNION
  SELECT 'callee', d.qualname, e.kind, d.file, d.line, '', TRUE, d.kind
  FROM inside i JOIN edges e ON e.source = i.qualname JOIN _nodes d ON d.name = e.name
  WHERE :name_matches AND e.by_name AND d.kind <> 'module' AND d.kind <> 'outside'
    AND (e.kind <> 'value' OR e.source = :symbol) AND NOT (d.qualname > :start AND d.qualname < :end)
) graph
ORDER BY role, IF(role = 'callee', symbol, ''), file, line, symbol, member, kind, by_name
