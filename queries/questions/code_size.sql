-- How much Python the project has. A public name is a module's own function, class or variable without a leading underscore.

SELECT (SELECT COUNT(*) FROM files WHERE status <> 'excluded') AS files,
       (SELECT CAST(COALESCE(SUM(line_count), 0) AS SIGNED) FROM files WHERE status <> 'excluded') AS `lines`,
       (SELECT COUNT(DISTINCT s.qualname)
        FROM symbols s JOIN files f ON f.file = s.file
        WHERE s.qualname = CONCAT(f.module, '.', s.name) AND LEFT(s.name, 1) <> '_') AS public_names
