-- The branch is for another platform, version of a library or set of packages, so it is not judged against this
-- one. The standard library is known for all of those, save for private names, removed ones, and other
-- interpreters' sys.
--
-- rules:   invented_api, wrong_call, undefined_symbol, unknown_name
-- effect:  silence
-- witness: _guards

w.kind IN ('platform', 'availability', 'library version') AND NOT m.origin <=> 'project'
AND CASE {rule}
      WHEN 'invented_api' THEN m.origin = 'installed' OR m.owner = 'sys' OR LEFT(m.name, 1) = '_'
        -- A subquery, so that this costly column is read only here.
        OR EXISTS (SELECT 1 FROM _misses a WHERE a.id = m.id AND a.advice IS NOT NULL)
      WHEN 'wrong_call' THEN m.origin = 'installed'
      ELSE m.kind <> 'name'
    END
