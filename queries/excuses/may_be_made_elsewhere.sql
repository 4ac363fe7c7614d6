-- A store, a keyword, a string or unreadable code may give some other object the name; or a coroutine is handed to
-- code that may await it; or a dotted string may be a label, and no import path.
--
-- rules:   broken_reference
-- effect:  likely
-- witness: _suppliers

w.kind IN ('mention', 'consumer')
