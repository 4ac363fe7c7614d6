-- A test asserts that the call raises: any exception, or for an argument, whichever the callee's own check gives.
--
-- rules:   wrong_call, suspicious_argument, type_misuse, missing_await, abstract_class, broken_reference
-- effect:  silence
-- witness: _guards

w.kind = 'asserts raises'
AND (m.kind IN ('argument', 'store', 'dropped', 'tested') OR m.raises IS NOT NULL
     OR EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.detail IN ('Exception', 'BaseException')))
