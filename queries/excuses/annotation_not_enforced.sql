-- Python does not check an argument against its parameter's annotation.
--
-- rules:   suspicious_argument
-- effect:  likely
-- witness: _misses

w.kind = 'argument'
