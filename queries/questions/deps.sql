-- The outside packages that the project declares or imports.

SELECT d.name,
       CASE
         WHEN d.manifest IS NULL THEN 'undeclared'
         WHEN d.importing_files = 0 THEN 'not imported'
         ELSE 'used'
       END AS status,
       d.installed, d.version, CAST(d.import_names AS JSON) AS import_names, d.manifest, d.declared_as,
       d.importing_files, d.first_import, COALESCE(c.api_count, 0) AS api_count
FROM dependencies d
LEFT JOIN _api_counts c ON c.dependency = d.name
ORDER BY d.name
