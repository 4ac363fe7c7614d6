-- A handler raises another exception without from, which reads as a fault in the handler.
--
-- scope: file

SELECT file, line, col,
       CONCAT('An except clause in ', scope, ' raises a new exception. Add from err, or from None.') AS message
FROM raises
WHERE handler_id IS NOT NULL AND call_id IS NOT NULL AND cause IS NULL AND text NOT LIKE '%.with\_traceback(%'
