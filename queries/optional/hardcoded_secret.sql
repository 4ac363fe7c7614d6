-- A name that says it holds a password or a key is given a literal, outside tests.
--
-- scope: file

SELECT file, line, col, name AS symbol,
       CONCAT(name, ' is written into the code. Read it from the environment.') AS message
FROM assignments
WHERE CHAR_LENGTH(value) >= 8 AND value NOT LIKE '% %'
  AND regex_find(name, '(?i)(^|_)(password|passwd|secret|secret_key|api_key|private_key|(access|auth|api)_token)$') IS NOT NULL
  AND class = 'builtins.str' AND text <> name
  AND LOWER(value) NOT LIKE CONCAT('%', LOWER(SUBSTRING_INDEX(name, '_', -1)))
  AND regex_find(file, '(^|/)(tests?/|test_|conftest)|_test[.]py$') IS NULL
