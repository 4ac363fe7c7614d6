-- The value is declared as a built-in class, and a subclass can be called or iterated over. Enums and mocks
-- subclass everything, so they show nothing.
--
-- rules:   type_misuse
-- effect:  silence
-- witness: _suppliers

w.kind = 'subclass' AND w.source NOT LIKE 'enum.%' AND w.source NOT LIKE 'unittest.%'
