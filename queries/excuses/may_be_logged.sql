-- The message is formatted only on runs that turn its level on, such as DEBUG or INFO.
--
-- rules:   bad_format
-- effect:  likely
-- witness: _guards

w.kind = 'log level'
