-- The function asks whether the key is there, as with `"key" in row` or `row.get("key")`.
--
-- rules:   missing_key
-- effect:  silence
-- witness: _guards

w.kind = 'probe'
