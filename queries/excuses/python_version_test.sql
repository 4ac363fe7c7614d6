-- The branch depends on the version of Python in a way that cannot be decided. The project's own classes are the
-- same in every version.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, unknown_name, missing_await, abstract_class, broken_reference
-- effect:  silence
-- witness: _guards

w.kind = 'Python version' AND NOT ({rule} = 'invented_api' AND m.origin <=> 'project')
