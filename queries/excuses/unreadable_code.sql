-- The receiver may come from code that is absent, compiled or broken, whose names are spelt nowhere in sight.
-- An import elsewhere in the file counts only where nothing is known of the receiver's class, or of one of its bases.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind IN ('compiled', 'module not parsed') OR w.kind = 'unreadable import'
AND EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.kind IN ('unknown receiver', 'unresolved base'))
