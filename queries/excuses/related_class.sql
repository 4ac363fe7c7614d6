-- A class that the argument may have is, or can pass for, one that is declared.
--
-- rules:   suspicious_argument
-- effect:  silence
-- witness: _pairings

w.relation IS NOT NULL OR w.structural OR w.disguised OR w.lookalike
