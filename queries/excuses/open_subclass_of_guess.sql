-- The receiver's class is only inferred from its callers or its use, and a subclass of it can answer to any name.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _suppliers

w.kind IN ('open subclass', 'open subclass in a library') AND m.traced
