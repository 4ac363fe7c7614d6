-- `open-classes` hides it.
--
-- witness: _openings

w.kind = 'declared open'
