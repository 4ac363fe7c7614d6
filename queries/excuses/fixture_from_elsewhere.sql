-- A plugin, a hook or the tests that use this fixture give the name a value; or other code calls the function itself.
--
-- rules:   unknown_fixture
-- effect:  silence
-- witness: _suppliers

w.kind IN ('fixture', 'pytest hook', 'caller')
