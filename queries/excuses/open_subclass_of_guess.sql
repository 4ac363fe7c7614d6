-- The receiver's class is only inferred from its callers or its use, and a subclass of it can answer to any name.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _suppliers

w.kind = 'open subclass' AND m.traced
