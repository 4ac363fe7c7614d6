-- Anything has a truth value, and libraries and their stubs are loose about which built-in types they take.
--
-- rules:   suspicious_argument
-- effect:  silence
-- witness: _pairings

w.is_first AND (w.wanted = 'builtins.bool' OR w.given LIKE 'builtins.%' AND w.wanted LIKE 'builtins.%' AND m.origin <> 'project')
