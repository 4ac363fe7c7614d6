-- A handler now swallows the error.
--
-- witness: _guards
-- needs:   report

w.kind IN ('catches', 'catches alone')
