-- An annotation that nothing evaluates cannot fail.
--
-- rules:   undefined_symbol
-- effect:  likely
-- witness: _guards

w.kind = 'annotation'
