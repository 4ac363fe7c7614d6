-- A handler for every exception shows that the code expects this failure only around an import, or when this read
-- is all that it guards: agents wrap invented calls in `except Exception` too.
--
-- rules:   invented_api, undefined_symbol, unknown_name
-- effect:  silence
-- witness: _guards

w.detail IN ('Exception', 'BaseException')
AND IF(m.kind IN ('package', 'submodule', 'import'),
       w.kind IN ('catches', 'catches alone'), w.kind = 'catches alone' AND NOT m.is_call)
