-- The package is declared as a dependency but not installed, and declared packages are trusted.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _dependencies

w.provides AND w.trusted
