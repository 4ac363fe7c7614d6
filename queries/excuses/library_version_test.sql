-- The branch is for some version of a library, whose types may differ from this one's.
--
-- rules:   type_misuse, suspicious_argument
-- effect:  silence
-- witness: _guards

w.kind = 'library version'
