-- The receiver is declared as a Protocol, and a class that implements it has the name.
--
-- rules:   invented_api, type_misuse
-- effect:  silence
-- witness: _suppliers

w.kind = 'implementer'
