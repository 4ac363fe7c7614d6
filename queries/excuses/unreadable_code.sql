-- The receiver may come from code that is absent, compiled or broken, whose names are spelt nowhere in sight.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind IN ('unreadable import', 'compiled', 'module not parsed')
