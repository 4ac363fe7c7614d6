-- The test is skipped in some settings, which may be those that lack the fixture.
--
-- rules:   unknown_fixture
-- effect:  likely
-- witness: _guards

w.kind = 'availability'
