-- A test asserts that the call raises: any exception, or for an argument, whichever the callee's own check gives.
--
-- rules:   wrong_call, suspicious_argument
-- effect:  silence
-- witness: _guards

w.kind = 'asserts raises'
AND (m.kind = 'argument' OR EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.detail IN ('Exception', 'BaseException')))
