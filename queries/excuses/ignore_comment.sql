-- A `# hc: ignore` comment stands on the line, or on the first or last line of its statement.
--
-- rules:   all
-- effect:  silence
-- witness: _ignores

w.line IN (m.line, m.first_line, m.last_line) AND COALESCE(w.kind, {rule}) = {rule}
