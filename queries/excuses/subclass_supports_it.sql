-- The value is only declared, and a subclass supports the operation, or may. Enums and mocks
-- subclass every built-in class, so they show nothing.
--
-- rules:   type_misuse
-- effect:  silence
-- witness: _suppliers

w.kind IN ('subclass', 'open subclass') AND w.source NOT LIKE 'enum.%' AND w.source NOT LIKE 'unittest.%'
