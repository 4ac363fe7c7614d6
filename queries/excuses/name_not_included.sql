-- The name is defined, but in routes or a folder that the configuration is not seen to include.
--
-- rules:   unknown_name
-- effect:  likely
-- witness: _openings

w.kind = 'not seen to be included'
