-- Settings objects join the keys of nested tables into names, such as `task_serializer`, and one module has both
-- halves of this one.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _misses

NOT m.is_call AND EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.joined_in IS NOT NULL)
