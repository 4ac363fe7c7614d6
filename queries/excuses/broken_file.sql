-- A statement with a syntax error could bind the name, or shows that the file is for Python 2, which had it.
--
-- rules:   all
-- effect:  silence
-- witness: _suppliers

w.kind IN ('damaged statement', 'Python 2')
