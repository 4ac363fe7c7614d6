-- Code under `if TYPE_CHECKING` never runs, so it cannot fail.
--
-- rules:   wrong_call, type_misuse, suspicious_argument, unknown_name, missing_await, abstract_class
-- effect:  silence
-- witness: _guards

w.kind = 'type checking'
