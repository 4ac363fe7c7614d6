-- How many symbols the project defines.

SELECT count(*) AS total FROM symbols
