-- `self.name` in a class that nothing instantiates and whose name has Mixin, Base or Abstract in it. Its
-- subclasses may be elsewhere, so any name that exists somewhere may be theirs.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _receivers

w.is_self AND NOT w.exact AND NOT w.instantiated
AND (LOWER(w.name) LIKE '%mixin%' OR w.name LIKE '%Base%' OR LOWER(w.name) LIKE '%abstract%')
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
