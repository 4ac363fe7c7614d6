-- The project, or a package that it uses, imports the submodule or a module that loads it.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _suppliers

w.kind = 'import'
