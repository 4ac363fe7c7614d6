-- A query's keyword may name an annotation made further up, and a model that drops an unknown keyword does not
-- fail.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _misses

w.kind = 'field'
