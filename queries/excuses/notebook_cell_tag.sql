-- The notebook's cell is tagged `raises-exception` or `skip-execution`.
--
-- rules:   all
-- effect:  silence
-- witness: _suppliers

w.kind = 'cell tag'
