-- The receiver's class comes from its callers, or is one of several, but a condition on the way looks at it, and
-- may keep those values from this line.
--
-- rules:   invented_api, wrong_call
-- effect:  silence
-- witness: _guards

w.kind = 'tests the receiver'
AND (m.kind IN ('call', 'override') OR EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL))
