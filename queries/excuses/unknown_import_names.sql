-- A package is declared but not installed, and the names that it is imported by are not known.
--
-- rules:   undefined_symbol
-- effect:  likely
-- witness: _dependencies

w.trusted AND NOT w.imports_known
