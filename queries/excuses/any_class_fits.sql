-- The receiver is declared as something that classes everywhere are, such as Iterable or Exception, and the name
-- exists somewhere.
--
-- rules:   invented_api, type_misuse
-- effect:  silence
-- witness: _receivers

NOT w.exact
AND (w.is_protocol AND w.origin = 'stdlib' OR w.qualname IN ('builtins.Exception', 'builtins.BaseException', 'builtins.OSError'))
AND EXISTS (SELECT 1 FROM _spellings s WHERE s.miss_id = m.id AND s.spelled_in IS NOT NULL)
