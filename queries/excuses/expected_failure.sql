-- The code is meant to fail: it is in a test marked xfail, or in the block of a helper that asserts an error.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, suspicious_argument
-- effect:  silence
-- witness: _guards

w.kind = 'expects failure'
