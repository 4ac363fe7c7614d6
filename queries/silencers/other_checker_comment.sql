-- An ignore comment hides it.
--
-- witness: _guards

w.kind = 'acknowledged'
