-- Only an annotation says what the value is, and it is of a sort that people get wrong: `Plugin` for `type[Plugin]`
-- or `list[Plugin]`, or `str` or `list` for a dict.
--
-- rules:   type_misuse
-- effect:  likely
-- witness: _receivers

NOT w.exact AND NOT w.is_self
AND (m.kind = 'callee' AND w.origin <> 'installed' AND w.qualname NOT LIKE 'builtins.%' AND w.qualname <> 'types.NoneType'
     OR m.kind = 'iteration' AND w.origin = 'project'
     OR m.kind = 'operands' AND m.expected = '__getitem__' AND w.qualname IN ('builtins.str', 'builtins.list', 'builtins.tuple') AND m.owner = w.name)
