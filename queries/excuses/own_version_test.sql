-- The branch is for another version of the project's own package, as in a script that also runs against old releases.
--
-- rules:   invented_api, undefined_symbol, unknown_name
-- effect:  silence
-- witness: _guards

w.kind = 'library version' AND m.origin <=> 'project' AND SUBSTRING_INDEX(m.owner, '.', 1) = w.detail
