-- A value that is only declared as a number may be a pair of them: annotations are often that loose.
--
-- rules:   type_misuse
-- effect:  silence
-- witness: _receivers

m.kind = 'iteration' AND NOT w.exact AND w.qualname IN ('builtins.int', 'builtins.float', 'builtins.complex', 'builtins.bool')
