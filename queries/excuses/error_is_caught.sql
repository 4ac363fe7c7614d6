-- A handler, `suppress` or `pytest.raises` names the very exception that this would raise.
--
-- rules:   invented_api, wrong_call, undefined_symbol, type_misuse, suspicious_argument
-- effect:  silence
-- witness: _guards

w.kind IN ('catches', 'catches alone')
AND CASE
      WHEN {rule} = 'invented_api' THEN w.detail = 'AttributeError'
      WHEN {rule} <> 'undefined_symbol' THEN w.detail = 'TypeError'
      WHEN m.kind = 'name' THEN w.detail IN ('NameError', 'UnboundLocalError')
      ELSE w.detail IN ('ImportError', 'ModuleNotFoundError')
    END
