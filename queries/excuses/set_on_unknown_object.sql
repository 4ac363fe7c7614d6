-- Other code sets the attribute on an object of unknown class, or quotes the name in a file that calls setattr,
-- which supplies data and not methods. Neither is meant for a built-in value or a module of the standard library.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _suppliers

(w.kind = 'store on unknown receiver' OR w.kind = 'quoted beside a computed store' AND NOT m.is_call)
AND EXISTS (SELECT 1 FROM _receivers r
            WHERE r.miss_id = m.id AND r.takes_attributes AND (r.kind <> 'module' OR r.origin <> 'stdlib'))
