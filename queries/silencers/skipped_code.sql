-- The code is now skipped, or expected to fail.
--
-- witness: _guards
-- needs:   report

w.kind IN ('never runs', 'expects failure')
