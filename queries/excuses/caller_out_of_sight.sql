-- What a parameter, a callback or an empty default is known to give does not support the operation, but other values
-- may be the ones that come to the line.
--
-- rules:   type_misuse
-- effect:  likely
-- witness: _openings

w.kind = 'unknown value may have it'
