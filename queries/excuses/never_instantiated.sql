-- `self.name` in a class that nothing instantiates, which may be a mixin whose host is elsewhere. A class with a
-- base that is in use is one that a framework instantiates: subclasses may give it settings, but its calls are
-- judged.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _receivers

w.is_self AND NOT w.exact AND NOT w.instantiated
AND (NOT m.is_call OR NOT EXISTS (
  SELECT 1 FROM _ancestors a
  WHERE a.miss_id = m.id AND a.receiver = w.qualname AND (a.origin <> 'project' OR a.constructed) AND NOT a.is_protocol
    AND a.qualname NOT IN ('builtins.object', 'abc.ABC') AND LOWER(a.name) NOT LIKE '%mixin%'))
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
