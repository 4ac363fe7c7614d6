-- A DataFrame's columns come from data files, so reading one as an attribute says nothing.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind = 'data attributes' AND NOT m.is_call
