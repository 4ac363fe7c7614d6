-- The keyword of a query that writes may name a property's setter, and a model that drops an unknown keyword does not
-- fail.
--
-- rules:   invented_api
-- effect:  likely
-- witness: _misses

w.kind = 'field'
