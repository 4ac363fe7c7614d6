-- A statement with a syntax error could bind the name, or shows that the file is for Python 2, which had it.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, suspicious_argument
-- effect:  silence
-- witness: _suppliers

w.kind IN ('damaged statement', 'Python 2')
