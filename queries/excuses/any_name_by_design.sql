-- The receiver's very purpose is to answer to names from outside the code, as with a mock or a ctypes library.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _openings

w.kind = 'any name by design'
