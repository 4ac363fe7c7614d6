-- The value is not a module or a built-in constant. Other classes may gain a special method unseen.
--
-- rules:   type_misuse
-- effect:  silence
-- witness: _receivers

w.kind NOT IN ('module', 'instance')
OR w.kind = 'instance' AND w.qualname NOT IN (
  'types.NoneType', 'builtins.bool', 'builtins.int', 'builtins.float', 'builtins.complex', 'builtins.str',
  'builtins.bytes', 'builtins.tuple', 'builtins.list', 'builtins.set', 'builtins.frozenset', 'builtins.dict')
