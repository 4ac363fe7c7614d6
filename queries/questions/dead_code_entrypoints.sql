-- The entry points that name a definition or a module, in the spellings that dead_code.sql takes.

SELECT d.name FROM _definitions d WHERE d.owner_id <> 0 AND d.name IN (:entrypoints)
UNION
SELECT d.qualname FROM _definitions d WHERE d.kind <> 'text' AND d.qualname IN (:entrypoints)
UNION
SELECT CONCAT(o.name, '.', d.name) FROM _definitions d JOIN _definitions o ON o.id = d.owner_id
WHERE CONCAT(o.name, '.', d.name) IN (:entrypoints)
