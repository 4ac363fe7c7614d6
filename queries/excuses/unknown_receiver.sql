-- The receiver is unknown. No method of this name takes these arguments, but there may be one out of sight.
--
-- rules:   wrong_call
-- effect:  likely
-- witness: _openings

w.kind = 'unknown receiver'
