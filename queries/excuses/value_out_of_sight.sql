-- The known values of the receiver lack the name, but it may also be something unknown, such as what another
-- caller passes, and the name exists somewhere. That excuses nothing if one call is sure to bring a known value to
-- this line.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind = 'partly unknown receiver' AND NOT m.reached
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
