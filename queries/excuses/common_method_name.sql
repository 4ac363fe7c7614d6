-- The receiver may also be something unknown, and too many things have a method of this name to tell what it
-- takes.
--
-- rules:   wrong_call
-- effect:  silence
-- witness: _openings

w.kind = 'common method name' AND NOT m.reached
