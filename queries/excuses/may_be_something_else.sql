-- The value may also be something that is unknown, or that can pass for anything. Python does not look for special
-- methods on the instance, so `__getattr__` and stores there are no help.
--
-- rules:   type_misuse, suspicious_argument, missing_await, abstract_class
-- effect:  silence
-- witness: _openings

w.kind NOT IN ('__getattr__', 'private name behind a stub', 'data attributes', 'constructor keywords', 'unknown value may have it')
