-- Source that CPython's compiler rejects.
-- Syntax that some Python from 3.8 to 3.14 accepts, but the project's environment does not, is only
-- likely: the file may be meant for another interpreter.
--
-- needs:  _syntax

SELECT 'syntax_error' AS kind, s.file, s.line, s.col, '<syntax>' AS symbol, NULL AS owner,
       CONCAT('SyntaxError: ', s.message,
              IF(s.first_minor IS NULL, '', CONCAT(' needs Python 3.', s.first_minor, '; the environment has 3.', s.python_minor))) AS message,
       evidence('offset', s.col) AS evidence,
       IF(s.first_minor IS NULL, 'deterministic', 'likely') AS confidence,
       'inspect' AS action,
       fingerprint('syntax_error', s.message) AS fingerprint
FROM _syntax s
WHERE NOT EXISTS (SELECT 1 FROM _ignores i WHERE i.file = s.file AND i.line = s.line AND COALESCE(i.kind, 'syntax_error') = 'syntax_error')
