-- The name is there on other runs: on another path through the function, on another class that the receiver may have,
-- when the imports start from another module, or once code out of sight has imported the submodule.
--
-- rules:   invented_api, undefined_symbol, type_misuse
-- effect:  likely
-- witness: _suppliers

w.kind IN ('binding on another path', 'another alternative', 'another order of imports', 'submodule, if imported')
