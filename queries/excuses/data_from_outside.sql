-- The dictionary comes from a library or from parsed data, which may hold more keys than its TypedDict declares.
--
-- rules:   missing_key
-- effect:  likely
-- witness: _openings

w.kind = 'data from outside'
