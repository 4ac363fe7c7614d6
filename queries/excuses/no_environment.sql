-- Without a Python environment there is no telling what is installed.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _openings

w.kind = 'no environment'
