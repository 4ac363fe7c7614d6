-- What a parameter is known to get does not support the operation, but no call is sure to bring that to the line.
--
-- rules:   type_misuse
-- effect:  likely
-- witness: _openings

w.kind = 'unknown value may have it'
