-- A handler catches every error, and does nothing about it.
--
-- scope: file

SELECT DISTINCT file, line, col,
       CONCAT('This hides every error in ', scope, '. Catch the class that you expect, or log it.') AS message
FROM handlers
WHERE is_empty AND class IN ('builtins.Exception', 'builtins.BaseException')
