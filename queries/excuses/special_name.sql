-- The interpreter, decorators and metaclasses add `__dunder__` names of their own, and this one exists somewhere.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _misses

LEFT(w.name, 2) = '__' AND RIGHT(w.name, 2) = '__'
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
