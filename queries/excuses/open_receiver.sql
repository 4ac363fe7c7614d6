-- The receiver can answer to names that its source does not spell, through `__getattr__`, `setattr`, an unresolved
-- base and the like; or it is unknown.
--
-- rules:   invented_api, undefined_symbol
-- effect:  likely
-- witness: _openings

w.kind NOT IN ('setattr of listed names', 'data attributes', 'partly unknown receiver', 'unknown value may have it')
AND NOT (w.kind = 'constructor keywords' AND m.is_call)
