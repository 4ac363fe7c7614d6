-- A file that a search's glob matches, if there is one.

SELECT file FROM files WHERE glob_match(file, :glob) LIMIT 1
