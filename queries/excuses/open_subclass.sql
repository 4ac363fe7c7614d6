-- A subclass can answer to any name, and this one exists somewhere. A library's dynamic subclasses, such as record
-- arrays, hold data and not methods.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _suppliers

(w.kind = 'open subclass' OR w.kind = 'open subclass in a library' AND NOT m.is_call)
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
