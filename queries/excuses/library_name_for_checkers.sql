-- A library's name in code that never runs may be one that only its stubs declare, or that another version has.
--
-- rules:   invented_api, undefined_symbol
-- effect:  likely
-- witness: _guards

IF({rule} = 'invented_api',
   w.kind IN ('annotation', 'inspected annotation', 'type checking') AND m.origin <> 'project',
   w.kind = 'type checking' AND m.kind <> 'name' AND NOT m.origin <=> 'project')
