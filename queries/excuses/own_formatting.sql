-- Other code replaces the format string, or formats log messages in its own way.
--
-- rules:   bad_format
-- effect:  silence
-- witness: _suppliers

w.kind = 'own formatting'
