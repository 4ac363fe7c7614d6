-- A declared package is not installed, and the fixture is named after it, or it is known to hold fixtures.
--
-- rules:   unknown_fixture
-- effect:  likely
-- witness: _openings

w.kind = 'absent dependency'
