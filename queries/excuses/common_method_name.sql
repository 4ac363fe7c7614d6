-- The receiver may also be something unknown, and too many things have a method of this name to tell what it
-- takes. A value that the class itself is seen to store is not excused.
--
-- rules:   wrong_call
-- effect:  silence
-- witness: _openings

w.kind = 'common method name' AND NOT m.reached AND (m.traced OR NOT m.inferred)
