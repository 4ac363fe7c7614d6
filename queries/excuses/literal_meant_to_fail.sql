-- A test asserts that the line raises, or it stands where only a type checker looks.
--
-- rules:   missing_key, bad_format
-- effect:  silence
-- witness: _guards

w.kind IN ('asserts raises', 'type checking')
