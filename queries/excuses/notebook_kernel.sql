-- Whatever runs the notebook has the module, as with IPython, or it is a notebook that an import hook finds.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'kernel'
