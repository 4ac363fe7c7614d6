-- In a test, the receiver may be a mock, or a fake class of that file which has the name.
--
-- rules:   invented_api, type_misuse, missing_await, abstract_class
-- effect:  silence
-- witness: _suppliers

w.kind = 'test double'
