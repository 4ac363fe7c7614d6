-- An ignore comment hides it.
--
-- witness: _ignores

w.line IN (m.line, m.first_line, m.last_line)
