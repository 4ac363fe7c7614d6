-- Other code may replace the name before it is looked up, as a view with its own `get` or a custom manager can.
--
-- rules:   unknown_name
-- effect:  likely
-- witness: _openings

w.kind = 'may not be looked up'
