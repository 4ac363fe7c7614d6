-- The stub lacks the name, but the compiled module that it describes has it.
--
-- rules:   invented_api, undefined_symbol, type_misuse
-- effect:  silence
-- witness: _suppliers

w.kind = 'compiled code'
