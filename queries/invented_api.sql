-- A method or attribute that its receiver lacks: an instance, a class or a module.
-- Nothing that could be there at run time may have it: no subclass, no class that mixes the receiver
-- in, no store from another file. Where the receiver is unknown, or can answer to any name, the
-- finding is only likely, and needs a name that is spelt nowhere at all.

SELECT 'invented_api' AS kind, m.file, m.line, m.col, m.name AS symbol, m.owner,
       CASE
         WHEN m.kind = 'patch' THEN CONCAT('`', m.owner, '.', m.name, '` does not exist, so it cannot be patched.')
         WHEN m.kind = 'field' THEN CONCAT('`', m.owner, '` has no field `', m.name, '`.')
         WHEN m.owner IS NULL THEN CONCAT('`.', m.name, IF(m.is_call, '()', ''), '` is not defined in this project, its imports or the standard library.')
         ELSE CONCAT('`', m.owner, '.', m.name, IF(m.is_call, '()', ''), '` does not exist.')
       END AS message,
       -- A library's own advice is better than a name that merely looks alike.
       evidence('did_you_mean', IF(m.origin <=> 'installed' AND m.advice IS NOT NULL, NULL, m.did_you_mean), 'available_methods', CAST(m.methods AS JSON),
                'available_attributes', CAST(m.attributes AS JSON), 'is_call', m.is_call,
                'defined_at', m.defined_at, 'installed', m.installed, 'advice', m.advice) AS evidence,
       CASE
         -- A query's keyword may name an annotation made further up, and a model drops an unknown one.
         WHEN m.kind = 'field'
           -- A name that can only be read from a table of data is not there to be called.
           OR EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason <> 'setattr of listed names'
                        AND NOT (o.reason = 'data attributes' AND m.is_call))
           -- Code that never runs cannot fail, and may name what only a stub declares.
           OR EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind IN ('annotation', 'type checking') AND m.origin <> 'project')
           -- Someone has told another checker that they know better.
           OR EXISTS (SELECT 1 FROM _guards g WHERE g.miss_id = m.id AND g.kind = 'acknowledged')
           THEN 'likely'
         WHEN m.inferred OR m.kind = 'patch'
           OR EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
           OR EXISTS (SELECT 1 FROM _suppliers s WHERE s.miss_id = m.id AND s.how = 'open subclass')
           OR EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND (r.is_protocol OR r.is_self AND NOT r.instantiated))
           THEN 'high'
         ELSE 'deterministic'
       END AS confidence,
       'revise' AS action,
       fingerprint('invented_api', m.scope, SUBSTRING_INDEX(m.owner, '.', -1), m.name) AS fingerprint
FROM _misses m
WHERE m.kind IN ('attribute', 'patch', 'field')
  -- Something that the receiver may be has it.
  AND NOT EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.has_name)
  -- Other code supplies it. A store on an object of unknown class counts, unless the receiver is a
  -- built-in value, which takes none.
  AND NOT EXISTS (
    SELECT 1 FROM _suppliers s
    WHERE s.miss_id = m.id AND s.how NOT IN ('open subclass', 'open subclass in a library')
      AND (s.how IN ('subclass', 'implementer', 'test double', 'compiled code', 'library', 'word in a broken file')
           OR (s.how <> 'quoted beside a computed store' OR NOT m.is_call)
              AND EXISTS (SELECT 1 FROM _receivers r WHERE r.miss_id = m.id AND r.takes_attributes
                            AND (r.form <> 'module' OR r.origin <> 'stdlib' OR s.how IN ('store', 'computed store')))))
  -- The code expects that it may be missing. A handler for every exception shows that only when
  -- this read is all that it guards: agents wrap invented calls in `except Exception` too.
  AND NOT EXISTS (
    SELECT 1 FROM _guards g
    WHERE g.miss_id = m.id
      AND (g.kind IN ('probe', 'expects failure', 'other Python', 'never runs')
           OR g.kind IN ('catches', 'catches alone', 'fallback') AND g.detail = 'AttributeError'
           -- The standard library's stubs have private names for the type checker's sake.
           OR g.kind IN ('annotation', 'type checking') AND m.origin <=> 'stdlib' AND LEFT(m.name, 1) = '_'
           OR g.kind = 'catches alone' AND g.detail IN ('Exception', 'BaseException') AND NOT m.is_call
           -- A branch for another version, platform or set of packages is not judged against this one.
           -- The standard library is known for all of those, save for private names and other interpreters' sys.
           OR NOT m.origin <=> 'project'
              AND (g.kind = 'Python version'
                   OR g.kind = 'fallback' AND g.detail IN ('TypeError', 'ImportError', 'ModuleNotFoundError')
                   OR g.kind IN ('platform', 'availability', 'library version')
                      AND (m.origin = 'installed' OR m.owner = 'sys' OR LEFT(m.name, 1) = '_' OR m.advice IS NOT NULL))))
  AND NOT EXISTS (
    SELECT 1 FROM _ignores i
    WHERE i.file = m.file AND i.line IN (m.line, m.first_line, m.last_line) AND COALESCE(i.kind, 'invented_api') = 'invented_api')
  -- A setattr that takes its names from lists supplies only what is quoted.
  AND NOT (EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason = 'setattr of listed names')
           AND EXISTS (SELECT 1 FROM _spellings w WHERE w.miss_id = m.id AND w.spelled_in IS NOT NULL))
  -- Where the class at run time is out of sight, any name that exists somewhere may be its member.
  AND NOT (
    (EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND NOT (o.reason = 'data attributes' AND m.is_call))
     -- A library's dynamic subclasses, such as record arrays, hold data and not methods.
     OR EXISTS (SELECT 1 FROM _suppliers s WHERE s.miss_id = m.id AND (s.how = 'open subclass' OR s.how = 'open subclass in a library' AND NOT m.is_call))
     -- The interpreter, decorators and metaclasses add special names of their own.
     OR LEFT(m.name, 2) = '__' AND RIGHT(m.name, 2) = '__'
     OR EXISTS (
       SELECT 1 FROM _receivers r
       WHERE r.miss_id = m.id AND NOT r.exact
         -- A mixin whose host is elsewhere. A class with a real base and an ordinary name is one that
         -- a framework instantiates: subclasses may give it settings, but its calls are judged.
         AND (r.is_self AND NOT r.instantiated
              AND (NOT r.derived OR NOT m.is_call OR LOWER(r.name) LIKE '%mixin%' OR r.name LIKE '%Base%' OR LOWER(r.name) LIKE '%abstract%')
              OR r.is_protocol AND r.origin = 'stdlib'   -- any class can be an Iterable
              OR r.qualname IN ('builtins.Exception', 'builtins.BaseException', 'builtins.OSError'))))
    AND EXISTS (SELECT 1 FROM _spellings w WHERE w.miss_id = m.id AND w.spelled_in IS NOT NULL))
  -- What comes from code that cannot be read has names that are spelt nowhere in sight.
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason IN ('unreadable import', 'any name by design', 'compiled', 'module not parsed'))
  -- Settings objects join the keys of nested tables into names.
  AND NOT (NOT m.is_call AND EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id)
           AND EXISTS (SELECT 1 FROM _spellings w WHERE w.miss_id = m.id AND w.joined_in IS NOT NULL))
  -- Columns come from data files, so reading one says nothing.
  AND NOT EXISTS (SELECT 1 FROM _openings o WHERE o.miss_id = m.id AND o.reason = 'data attributes' AND NOT m.is_call)
