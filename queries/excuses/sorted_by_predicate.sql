-- The receiver may also be something unknown, and a condition such as `is_sparse(x)` may let only that reach the
-- line.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _guards

w.kind = 'predicate'
AND EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.kind = 'partly unknown receiver')
