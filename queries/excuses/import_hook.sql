-- The project puts a finder on sys.meta_path, and the finder names this module or a package above it.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'import hook'
