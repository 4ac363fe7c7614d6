-- A test such as `hasattr` now steps around it.
--
-- witness: _guards
-- needs:   report

w.kind = 'probe'
