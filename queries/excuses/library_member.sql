-- A library or host program adds the name at run time, as Django adds `author_id` beside `author`.
--
-- rules:   invented_api, undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'library'
