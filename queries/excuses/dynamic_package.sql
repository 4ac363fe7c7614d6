-- The package is compiled, or changes how its submodules are found. Their names are spelt nowhere as a rule, so
-- the absence of one shows nothing.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _openings

m.kind = 'submodule'
