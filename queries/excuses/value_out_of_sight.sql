-- The known values of the receiver lack the name, but it may also be something unknown, such as what another
-- caller passes, and the name exists somewhere. That excuses nothing if one call is sure to bring a known value to
-- this line.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind = 'unknown value may have it'
