-- `self.name` in a class that nothing instantiates and that shows signs of a mixin whose host is out of sight: its
-- name or its module's says so, it is abstract, it needs several names that one other class has, or it may be
-- among the computed bases of a class that has the name. Any name that exists somewhere may be the host's.
--
-- rules:   invented_api, type_misuse
-- effect:  silence
-- witness: _suppliers

w.kind IN ('named as a mixin or base', 'abstract class', 'possible host')
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
