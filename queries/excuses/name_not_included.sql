-- The name is defined, but in routes that the root is not seen to include, or only in the settings of tests.
--
-- rules:   unknown_name
-- effect:  likely
-- witness: _openings

w.kind = 'not seen to be included'
