-- Whatever implements an abstract collection or stream, such as Mapping or IO, has parameters of its own.
--
-- rules:   wrong_call
-- effect:  likely
-- witness: _receivers

w.is_protocol AND w.origin = 'stdlib'
