-- Some names come from code that cannot be read, such as an absent `local_settings`, but nothing shows that this one does.
--
-- rules:   unknown_name
-- effect:  likely
-- witness: _openings

w.kind = 'names out of sight'
