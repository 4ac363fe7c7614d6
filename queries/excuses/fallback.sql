-- The code is in a handler that runs only where the usual way has failed, and so is written for another version.
--
-- rules:   invented_api, wrong_call, undefined_symbol
-- effect:  silence
-- witness: _guards

w.kind = 'fallback'
AND CASE {rule}
      WHEN 'invented_api' THEN w.detail = 'AttributeError'
        OR NOT m.origin <=> 'project' AND w.detail IN ('TypeError', 'ImportError', 'ModuleNotFoundError')
      WHEN 'wrong_call' THEN w.detail = 'TypeError' OR m.origin <> 'project' AND w.detail IN ('AttributeError', 'ImportError')
      ELSE m.kind <> 'name' AND (w.detail IN ('ImportError', 'ModuleNotFoundError') OR NOT m.origin <=> 'project')
    END
