-- The code never runs here: it is under `if False`, in a skipped test, or in a branch for another version of
-- Python.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, suspicious_argument
-- effect:  silence
-- witness: _guards

w.kind IN ('never runs', 'other Python')
