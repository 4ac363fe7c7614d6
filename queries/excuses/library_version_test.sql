-- The branch is for some version of a library, whose types may differ from this one's.
--
-- rules:   type_misuse, suspicious_argument, unknown_name
-- effect:  silence
-- witness: _guards

w.kind = 'library version'
