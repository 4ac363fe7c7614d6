-- An exception class inherits from BaseException and not from Exception, so that except Exception misses it.
--
-- scope: file

SELECT a.file, a.line, a.owner AS symbol,
       CONCAT(a.owner, ' passes through except Exception. Inherit from Exception.') AS message
FROM ancestors a
WHERE a.qualname = 'builtins.BaseException'
  AND NOT EXISTS (SELECT 1 FROM ancestors b
                  WHERE b.owner = a.owner AND (b.qualname IS NULL OR b.origin <> 'project' AND b.position < a.position))
