-- Other code sets the name on this module, or on builtins as `gettext.install()` does.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind IN ('store', 'computed store', 'store on builtins', 'gettext.install') AND m.kind <> 'attribute'
