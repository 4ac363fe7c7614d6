-- The public names of a module or installed distribution, and of the public modules directly in it.

SELECT qualname FROM _package_apis(:package) ORDER BY qualname
