-- The callee may be something else, whose parameters are not known: a decorator's wrapper, a generated
-- constructor, a mock.
--
-- rules:   wrong_call
-- effect:  silence
-- witness: _openings

w.kind NOT IN ('unknown receiver', 'partly unknown receiver', 'common method name')
