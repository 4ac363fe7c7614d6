-- The code is meant to fail: it is in a test marked xfail, or in the block of a helper that asserts an error.
--
-- rules:   all
-- effect:  silence
-- witness: _guards

w.kind = 'expects failure'
