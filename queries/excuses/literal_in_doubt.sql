-- The line is for some versions only, has another checker's ignore comment, or stands alone under `except Exception`.
--
-- rules:   missing_key, bad_format
-- effect:  likely
-- witness: _guards

w.kind IN ('Python version', 'library version', 'acknowledged') OR w.kind = 'catches alone' AND w.detail IN ('Exception', 'BaseException')
