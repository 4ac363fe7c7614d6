-- The symbols that a name may mean: itself, or those whose qualified name ends in it.
-- The project's own come first. A private name is also sought as Python mangles it.

SELECT qualname, MAX(kind <> 'outside') AS in_project
FROM _nodes
WHERE name = :name AND (qualname = :symbol OR RIGHT(qualname, CHAR_LENGTH(:symbol) + 1) = CONCAT('.', :symbol))
   OR :private AND LEFT(name, 1) = '_' AND RIGHT(name, CHAR_LENGTH(:name)) = :name
      AND RIGHT(CONCAT('.', LEFT(qualname, CHAR_LENGTH(qualname) - CHAR_LENGTH(name)), :name), CHAR_LENGTH(:symbol) + 1) = CONCAT('.', :symbol)
GROUP BY qualname
ORDER BY in_project DESC, qualname
