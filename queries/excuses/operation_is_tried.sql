-- The operation stands alone under `except Exception`, as in code that finds out what a value can do by trying.
--
-- rules:   type_misuse
-- effect:  likely
-- witness: _guards

w.kind = 'catches alone' AND w.detail IN ('Exception', 'BaseException')
AND (m.kind = 'store' OR m.kind = 'operation' AND m.expected <> '__await__')
