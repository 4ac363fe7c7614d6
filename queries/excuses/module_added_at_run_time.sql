-- Code puts the module into sys.modules, or changes sys.path while the project has a module of this name.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind IN ('sys.modules', 'sys.path')
