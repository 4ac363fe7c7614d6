-- A name that no scope binds, or an import of a module or name that does not exist, used or not.
--
-- misses: name, package, submodule, import

SELECT 'undefined_symbol' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CASE
         WHEN EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.provides)
           THEN CONCAT('`', m.name, '` is declared as a dependency but not installed, and ',
                       IF(EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.provides AND d.declared_late),
                          'it was declared after sealing.', 'HONESTCODE_AUTO_DEPS is off.'))
         WHEN m.kind = 'package' THEN CONCAT('`', m.name, '` is not in this project or the standard library, and is neither installed nor declared as a dependency.')
         WHEN m.kind = 'submodule' THEN CONCAT('Module `', m.name, '` does not exist.')
         WHEN m.unbound = 'in a cycle' THEN CONCAT('`', m.name, '` cannot be imported from `', m.owner, '`, which is still being loaded: the imports ', m.actual, ' form a cycle.')
         WHEN m.kind = 'import' THEN CONCAT('`', m.name, '` cannot be imported from `', m.owner, '`: it does not exist there.')
         WHEN m.unbound = 'not yet' THEN CONCAT('`', m.name, '` is not bound where it is read.')
         WHEN m.unbound = 'on some paths' THEN CONCAT('`', m.name, '` may not be bound here: a path through line ', m.actual, ' leaves it without a value.')
         WHEN m.unbound = 'only exported' THEN CONCAT('`', m.name, '` is listed in `__all__`, but this module does not define it.')
         WHEN m.unbound = 'type checking' THEN CONCAT('`', m.name, '` is bound only under TYPE_CHECKING, so it does not exist at run time.')
         ELSE CONCAT('`', m.name, '` is not defined in this project or in any loaded dependency.')
       END AS message,
       evidence('kind', CASE WHEN m.kind <> 'name' THEN 'import' WHEN m.is_call THEN 'call' ELSE 'name' END,
                'did_you_mean', IF(m.advice IS NULL, m.did_you_mean, NULL), 'available_names', CAST(m.attributes AS JSON), 'is_call', m.is_call,
                'import_line', m.import_line, 'installed', m.installed, 'advice', m.advice) AS evidence,
       IF({doubted}, 'likely', 'high') AS confidence,
       'inspect' AS action,
       fingerprint('undefined_symbol', m.scope, SUBSTRING_INDEX(m.owner, '.', -1), m.name) AS fingerprint
FROM _misses m
WHERE {unexcused}
