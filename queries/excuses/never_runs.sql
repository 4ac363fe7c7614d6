-- The code never runs here: it is under `if False`, in a skipped test, or in a branch for another version of
-- Python.
--
-- rules:   all
-- effect:  silence
-- witness: _guards

w.kind IN ('never runs', 'other Python')
