-- A build step makes the module: Cython, C, Rust, protobuf, or a tool that writes `_version.py`.
--
-- rules:   undefined_symbol
-- effect:  silence
-- witness: _suppliers

w.kind = 'build step'
