-- The receiver can answer to names that its source does not spell, and this name exists somewhere. What can only
-- be read from a table of data, or come from a keyword that no call in sight passes, is not there to be called.
--
-- rules:   invented_api, undefined_symbol
-- effect:  silence
-- witness: _openings

w.kind NOT IN ('partly unknown receiver', 'unknown value may have it')
AND NOT (w.kind IN ('data attributes', 'constructor keywords') AND m.is_call)
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
