-- Not all fixtures can be listed: pytest or a declared plugin is not installed, or a conftest.py computes its names.
--
-- rules:   unknown_fixture
-- effect:  silence
-- witness: _openings

w.kind <> 'absent dependency'
