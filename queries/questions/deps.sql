-- The installed packages that the project imports.

SELECT DISTINCT module FROM imports WHERE origin = 'installed' ORDER BY module
