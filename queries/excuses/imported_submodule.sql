-- The file has `import a.b`, so reading `a.b` fails only if that import does, and the import is judged.
--
-- rules:   invented_api
-- effect:  silence
-- witness: _guards

w.kind = 'imported'
