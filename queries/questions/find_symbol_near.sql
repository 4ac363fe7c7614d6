-- The project's symbols, from which those near to an unknown name are picked.

SELECT DISTINCT qualname FROM _nodes WHERE kind <> 'outside' ORDER BY qualname
