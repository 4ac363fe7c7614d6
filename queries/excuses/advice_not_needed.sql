-- What fails only on some runs is not worth a word where the author has answered another checker, handles every
-- exception, or only writes a type.
--
-- rules:   invented_api, undefined_symbol, type_misuse
-- effect:  silence
-- witness: _guards

m.unbound IS NOT NULL AND m.unbound IN ('on some paths', 'on some values', 'not imported')
AND (w.kind IN ('acknowledged', 'annotation', 'type checking')
     OR m.unbound = 'on some values' AND w.kind IN ('catches', 'catches alone') AND w.detail IN ('Exception', 'BaseException'))
