-- A comment such as `# type: ignore` tells another checker that the author knows better. Imports of packages
-- without types get one as a matter of course.
--
-- rules:   invented_api, wrong_call, undefined_symbol
-- effect:  likely
-- witness: _guards

w.kind = 'acknowledged' AND m.kind <> 'package'
