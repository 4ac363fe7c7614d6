-- A handler, `suppress` or `pytest.raises` names the very exception that this would raise.
--
-- rules:   all
-- effect:  silence
-- witness: _guards

w.kind IN ('catches', 'catches alone')
AND CASE
      WHEN m.raises IS NOT NULL THEN w.detail = m.raises OR w.detail = 'ValueError' AND m.raises = 'ValidationError' OR w.detail = 'FrozenInstanceError' AND m.kind = 'store'
    OR w.detail = 'LookupError' AND m.raises IN ('KeyError', 'IndexError')
      WHEN {rule} = 'invented_api' THEN w.detail = 'AttributeError'
      WHEN {rule} <> 'undefined_symbol' THEN w.detail = 'TypeError'
      WHEN m.kind = 'name' THEN w.detail IN ('NameError', 'UnboundLocalError')
      ELSE w.detail IN ('ImportError', 'ModuleNotFoundError')
    END
