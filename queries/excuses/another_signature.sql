-- The call fits another signature that it may reach: an override in a subclass, a function stored in the method's
-- place, or the source behind a stub.
--
-- rules:   wrong_call
-- effect:  silence
-- witness: _fits

NOT w.too_many AND w.rejected IS NULL AND w.repeated IS NULL AND w.missing IS NULL
