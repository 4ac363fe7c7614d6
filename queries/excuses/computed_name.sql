-- Code computes names of this kind, and this one fits, as `tag-list` fits `name=f"{kind}-list"`.
--
-- rules:   unknown_name
-- effect:  silence
-- witness: _openings

w.kind = 'computed name'
