-- A class that nothing constructs uses an operation on `self`. It may be written for subclasses that support it.
--
-- rules:   type_misuse
-- effect:  likely
-- witness: _receivers

w.is_self AND NOT w.exact AND NOT w.instantiated AND (m.kind <> 'store' OR m.actual = 'not in `__slots__`')
