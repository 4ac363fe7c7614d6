-- A call of something that its own source marks as deprecated, or of a few such parts of the standard library.
--
-- scope: file

SELECT file, line, col, name AS symbol,
       CONCAT(COALESCE(callee, name), ' is deprecated', COALESCE(CONCAT(': ', NULLIF(deprecation, 'It is deprecated.')), '.')) AS message
FROM call_sites
WHERE deprecation IS NOT NULL
   OR callee IN ('datetime.datetime.utcnow', 'datetime.datetime.utcfromtimestamp', 'tempfile.mktemp', 'logging.warn', 'logging.Logger.warn',
                 'threading.currentThread', 'threading.activeCount', 'threading.Thread.setDaemon', 'threading.Thread.isDaemon',
                 'threading.Thread.getName', 'threading.Thread.setName', 'threading.Event.isSet', 'threading.Condition.notifyAll',
                 'locale.getdefaultlocale', 'asyncio.iscoroutinefunction')
