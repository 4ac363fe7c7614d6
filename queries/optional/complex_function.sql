-- A function has more branches than the setting allows.
--
-- scope: file
-- default: 15

SELECT file, line, col, name AS symbol, qualname AS fingerprint,
       CONCAT(qualname, ' has a complexity of ', complexity, ', and {number} is the most. Split it.') AS message
FROM functions
WHERE complexity > {number}
