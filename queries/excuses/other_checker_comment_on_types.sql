-- A comment such as `# type: ignore` says that the value is not of the type that it seems to be.
--
-- rules:   type_misuse, suspicious_argument, missing_await, abstract_class
-- effect:  silence
-- witness: _guards

w.kind = 'acknowledged'
