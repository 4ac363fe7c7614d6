-- A subclass has the name, or the class that a mixin is mixed into has. A declared class stands for its subclasses
-- too.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _suppliers

w.kind = 'subclass'
