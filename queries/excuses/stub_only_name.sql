-- The standard library's stubs have private names for the type checker's sake, which code that never runs may use.
--
-- rules:   invented_api, undefined_symbol
-- effect:  silence
-- witness: _guards

m.origin <=> 'stdlib' AND LEFT(m.name, 1) = '_'
AND (w.kind = 'type checking' OR w.kind IN ('annotation', 'inspected annotation') AND {rule} = 'invented_api')
