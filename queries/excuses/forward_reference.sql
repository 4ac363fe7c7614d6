-- An annotation that is not evaluated where it stands may name what is bound later, or only for the type checker.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _guards

w.kind IN ('annotation', 'inspected annotation', 'type checking') AND m.unbound <> 'nowhere'
