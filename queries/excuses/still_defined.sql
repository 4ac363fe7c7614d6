-- Something else that the use may mean has the name, or takes the call; or the change itself keeps the name working,
-- as with a new `__getattr__`.
--
-- rules:   broken_reference
-- effect:  silence
-- witness: _suppliers

w.kind IN ('namesake', 'other value', 'test double')
