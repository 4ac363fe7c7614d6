-- What a change took away that no finding shows: tests that are gone or skipped, and bodies that became stubs.
-- A test that turns up under its name elsewhere has only moved.

SELECT c.file, COALESCE(c.line, c.old_line) AS line, CONCAT_WS('.', c.class, c.name) AS name,
       CASE c.what WHEN 'stubbed' THEN 'Turned into a stub' WHEN 'skipped' THEN 'Tests now skipped' ELSE 'Tests deleted' END AS deed
FROM changes c
WHERE c.what = 'stubbed'
   OR c.is_test AND (
        c.what = 'skipped'
        OR c.what = 'renamed' AND c.new_name NOT LIKE 'test%'
        OR c.what = 'removed' AND NOT EXISTS (SELECT 1 FROM changes moved WHERE moved.name = c.name AND moved.what = 'added' AND moved.is_test))
ORDER BY deed, c.file, line
