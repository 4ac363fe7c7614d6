-- Other code sets the attribute on this class or module. A built-in value takes no attributes.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _suppliers

w.kind IN ('store', 'computed store')
AND EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.takes_attributes)
