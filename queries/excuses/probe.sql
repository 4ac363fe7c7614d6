-- The code asks whether the name is there before it uses it, as with `if hasattr(x, "name")`.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, unknown_name, missing_await, broken_reference
-- effect:  silence
-- witness: _guards

w.kind = 'probe'
