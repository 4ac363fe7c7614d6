-- `self.name` is read, not called, in a class that nothing in sight instantiates. Whatever does may give it that
-- setting, which exists somewhere.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _receivers

w.is_self AND NOT w.exact AND NOT w.instantiated AND NOT m.is_call
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
