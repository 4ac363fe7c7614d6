-- Other code may put the key there: a subclass declares it, a store or a display writes it, or an Enum computes its members.
--
-- rules:   missing_key
-- effect:  silence
-- witness: _suppliers

w.kind = 'key written'
