-- The value may also be something that is unknown, or that can pass for anything.
--
-- rules:   type_misuse, suspicious_argument
-- effect:  silence
-- witness: _openings

TRUE
