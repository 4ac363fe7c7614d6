-- Code changes the class once it is made: it attaches the special method, replaces the property, or empties
-- `__abstractmethods__`.
--
-- rules:   type_misuse, abstract_class
-- effect:  silence
-- witness: _suppliers

w.kind = 'changed class'
OR w.kind IN ('store', 'computed store', 'store on unknown receiver') AND EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.takes_attributes)
