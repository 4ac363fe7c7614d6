-- A name that no scope binds, or an import of a module or name that does not exist, used or not.
-- A package that is declared but not installed is trusted. While the import names of such a package
-- are unknown, an absent import is only likely.

SELECT 'undefined_symbol' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CASE
         WHEN EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.provides)
           THEN CONCAT('`', m.name, '` is declared as a dependency but not installed, and ',
                       IF(EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.provides AND d.declared_late),
                          'it was declared after sealing.', 'HONESTCODE_AUTO_DEPS is off.'))
         WHEN m.kind = 'package' THEN CONCAT('`', m.name, '` is not in this project or the standard library, and is neither installed nor declared as a dependency.')
         WHEN m.kind = 'submodule' THEN CONCAT('Module `', m.name, '` does not exist.')
         WHEN m.kind = 'import' THEN CONCAT('`', m.name, '` cannot be imported from `', m.owner, '`: it does not exist there.')
         WHEN m.detail = 'not yet' THEN CONCAT('`', m.name, '` is not bound where it is read.')
         WHEN m.detail = 'type checking' THEN CONCAT('`', m.name, '` is bound only under TYPE_CHECKING, so it does not exist at run time.')
         ELSE CONCAT('`', m.name, '` is not defined in this project or in any loaded dependency.')
       END AS message,
       evidence('kind', CASE WHEN m.kind <> 'name' THEN 'import' WHEN m.is_call THEN 'call' ELSE 'name' END,
                'did_you_mean', IF(m.advice IS NULL, m.did_you_mean, NULL), 'available_names', CAST(m.attributes AS JSON), 'is_call', m.is_call,
                'import_line', m.import_line, 'installed', m.installed, 'advice', m.advice) AS evidence,
       CASE
         WHEN EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
           OR EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.trusted AND NOT d.imports_known)
           -- An import for the type checker alone may be of stubs, or of another version.
           OR m.kind <> 'name' AND NOT m.origin <=> 'project'
              AND EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind = 'type checking')
           -- An annotation that nothing evaluates cannot fail.
           OR EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind = 'annotation' AND g.detail IS NULL)
           -- Someone has told another checker that they know better. Packages without types get that as a matter of course.
           OR m.kind <> 'package' AND EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind = 'acknowledged')
           THEN 'likely'
         ELSE 'high'
       END AS confidence,
       'inspect' AS action,
       fingerprint('undefined_symbol', m.scope, SUBSTRING_INDEX(m.owner, '.', -1), m.name) AS fingerprint
FROM _misses m
WHERE m.kind IN ('name', 'package', 'submodule', 'import')
  -- Other code supplies it: a store on the module or on builtins, an entry in sys.modules, a build step.
  AND NOT EXISTS (SELECT 1 FROM _suppliers s WHERE s.miss_id = m.id AND s.how NOT IN ('store on unknown receiver', 'quoted beside a computed store'))
  AND NOT EXISTS (SELECT 1 FROM _dependencies d WHERE d.miss_id = m.id AND d.provides AND d.trusted)
  -- Without an environment there is no telling what is installed.
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason = 'no environment')
  AND NOT EXISTS (
    SELECT 1 FROM _guards g
    WHERE g.miss_id = m.id
      AND (g.kind IN ('probe', 'expects failure', 'other Python', 'Python version', 'never runs')
           -- An optional import, or one for another platform or version of a library.
           OR m.kind <> 'name'
              AND (g.kind IN ('catches', 'catches alone', 'fallback') AND g.detail IN ('ImportError', 'ModuleNotFoundError')
                   OR g.kind IN ('catches', 'catches alone') AND g.detail IN ('Exception', 'BaseException')
                   OR g.kind IN ('platform', 'availability', 'library version', 'fallback') AND NOT m.origin <=> 'project')
           -- The standard library's stubs have private names for the type checker's sake.
           OR g.kind = 'type checking' AND m.origin <=> 'stdlib' AND LEFT(m.name, 1) = '_'
           OR m.kind = 'name'
              AND (g.kind IN ('catches', 'catches alone') AND g.detail IN ('NameError', 'UnboundLocalError')
                   OR g.kind = 'catches alone' AND g.detail IN ('Exception', 'BaseException') AND NOT m.is_call
                   -- An annotation that is never evaluated may name what comes later, or only for the type checker.
                   OR g.kind IN ('annotation', 'type checking') AND m.detail <> 'nowhere')))
  AND NOT EXISTS (
    SELECT 1 FROM _ignores i
    WHERE i.file = m.file AND i.line IN (m.line, m.first_line, m.last_line) AND COALESCE(i.kind, 'undefined_symbol') = 'undefined_symbol')
  -- A namespace that may hold anything may hold any name that exists somewhere.
  AND NOT (EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
           AND EXISTS (SELECT 1 FROM _spellings w WHERE w.miss_id = m.id AND w.spelled_in IS NOT NULL))
