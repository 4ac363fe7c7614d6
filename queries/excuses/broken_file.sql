-- A file that does not parse mentions the name, and may define it.
--
-- rules:   invented_api, wrong_call, undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'word in a broken file'
