-- A class that nothing constructs uses an operation on `self`. It is written for subclasses, which may support it.
--
-- rules:   type_misuse
-- effect:  silence
-- witness: _receivers

w.is_self AND NOT w.instantiated
