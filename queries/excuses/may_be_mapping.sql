-- A log message has no placeholder for its one value. If that is a mapping, it is dropped without an error.
--
-- rules:   bad_format
-- effect:  likely
-- witness: _openings

w.kind = 'may be a mapping'
