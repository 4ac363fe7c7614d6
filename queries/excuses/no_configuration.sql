-- The project has no settings or application for this code, so the project that uses it defines the names.
--
-- rules:   unknown_name
-- effect:  silence
-- witness: _openings

w.kind = 'no configuration'
