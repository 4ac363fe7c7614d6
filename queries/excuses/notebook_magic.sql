-- A notebook's magic or shell line may bind the name, as `%run` and `%%capture` do, or write the module.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'magic'
