-- Something else that the receiver may be has the name: a subclass overrides the attribute that holds it, or
-- another file stores a different value there.
--
-- rules:   invented_api, type_misuse, missing_await, abstract_class
-- effect:  silence
-- witness: _suppliers

w.kind = 'other value'
