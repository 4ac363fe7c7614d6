-- An override rejects the call, but another method takes it, and no call in sight brings that subclass here.
--
-- rules:   wrong_call
-- effect:  likely
-- witness: _misses

w.kind = 'override' AND NOT w.reached
