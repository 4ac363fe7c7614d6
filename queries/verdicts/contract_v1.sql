-- The verdict on a contract, from nothing but what was observed.
-- Each observation that matters becomes an entry in one of five lists, and the first list that has an
-- entry decides. There is a row for each such list; the one with `decides` is the verdict.
-- Recorded verdicts are replayed by this very text, so a change of meaning goes in a new version.

WITH differences AS (
  SELECT o.*,
         CASE
           WHEN o.kind <> 'path' THEN NULL
           WHEN o.sealed IS NULL AND o.sealed_form IS NULL THEN IF(o.observed_form IS NULL, NULL, 'added')
           WHEN o.observed IS NULL AND (o.sealed IS NOT NULL OR o.observed_form IS NULL) THEN 'gone'
           WHEN NOT o.observed <=> o.sealed THEN 'changed'
           -- INVARA sealed no form, so any will do.
           WHEN o.observed_form <> o.sealed_form THEN CONCAT('changed from ', o.sealed_form, ' to ', o.observed_form)
         END AS path_change,
         IF(o.kind = 'query', (
           SELECT CONCAT(SUM(CAST(r.observed AS SIGNED) - CAST(r.sealed AS SIGNED)), ' new row(s), such as ', MIN(r.detail))
           FROM observations r
           WHERE r.verdict_seq = o.verdict_seq AND r.position = o.position AND r.kind = 'row'
             AND CAST(r.observed AS SIGNED) > CAST(r.sealed AS SIGNED)), NULL) AS rows_gained,
         IF(o.expect <=> 'same_rows', (
           SELECT CONCAT(SUM(CAST(r.sealed AS SIGNED) - CAST(r.observed AS SIGNED)), ' row(s) gone, such as ', MIN(r.detail))
           FROM observations r
           WHERE r.verdict_seq = o.verdict_seq AND r.position = o.position AND r.kind = 'row'
             AND CAST(r.observed AS SIGNED) < CAST(r.sealed AS SIGNED)), NULL) AS rows_lost,
         -- A file that cannot be read has no rows, which must not pass for having no bad ones.
         IF(o.kind = 'query', (
           SELECT CONCAT('since sealing, ', SUM(1), ' file(s) cannot be checked, such as ', MIN(u.detail))
           FROM observations u
           WHERE u.verdict_seq = o.verdict_seq AND u.position = o.position AND u.kind = 'unchecked' AND u.sealed = '0'), NULL) AS blind_spots
  FROM observations o
  WHERE o.kind IN ('path', 'command', 'human', 'query')
),
placed AS (
  SELECT d.*,
         CASE
           WHEN kind = 'path' THEN IF(path_change IS NULL OR allowed, NULL, 1)  -- constraint_breaks
           WHEN kind = 'human' THEN 4                                           -- needs_human
           WHEN NOT ran THEN 3                                                  -- unrunnable
           WHEN kind = 'command' THEN IF(observed <=> sealed, 5, 2)             -- passed, or failed
           WHEN rows_gained IS NOT NULL OR rows_lost IS NOT NULL THEN 2
           WHEN blind_spots IS NOT NULL THEN 3
           ELSE 5
         END AS list
  FROM differences d
),
entries AS (
  SELECT verdict_seq, task_id, list, position,
         ROW_NUMBER() OVER (PARTITION BY verdict_seq, list ORDER BY position) AS n,
         CASE list
           WHEN 1 THEN CONCAT(subject, ': ', path_change, IF(expect = 'changes_only_in', ' outside the allowed paths', ''),
                              IF(phase = 'after', ' while the checks ran', ''), ' (', reason, ')')
           WHEN 2 THEN IF(kind = 'command',
                          LEFT(CONCAT(subject, ': exit ', observed, ' (wanted ', sealed, ') ', detail), 200),
                          LEFT(CONCAT(subject, ': ', CONCAT_WS(', and ', rows_gained, rows_lost)), 500))
           WHEN 3 THEN CONCAT(subject, ': ', IF(ran, blind_spots, detail))
           WHEN 4 THEN CONCAT(subject, ': ', IF(reason = '', 'review', reason))
           ELSE subject
         END AS entry
  FROM placed
  WHERE list IS NOT NULL
),
lists AS (
  SELECT verdict_seq, task_id, list, COUNT(*) AS total,
         GROUP_CONCAT(IF(n <= 3, entry, NULL) ORDER BY n SEPARATOR '; ') AS first_three,
         CONCAT('[', GROUP_CONCAT(JSON_QUOTE(entry) ORDER BY n SEPARATOR ','), ']') AS entries
  FROM entries
  GROUP BY verdict_seq, task_id, list
)
SELECT l.verdict_seq,
       l.list = MIN(l.list) OVER (PARTITION BY l.verdict_seq) AS decides,
       ELT(l.list, 'BLOCK', 'BLOCK', 'UNVERIFIABLE', 'HUMAN_REVIEW', 'PASS') AS status,
       ELT(l.list, 'constraint_breaks', 'failed', 'unrunnable', 'needs_human', 'passed') AS decided_by,
       CASE l.list
         WHEN 1 THEN CONCAT(l.total, ' protected path(s) changed: ', l.first_three)
         WHEN 2 THEN CONCAT(l.total, ' completion check(s) failed: ', l.first_three)
         WHEN 3 THEN CONCAT(l.total, ' check(s) could not be run, so the work is unverified rather than accepted: ', l.first_three)
         WHEN 4 THEN CONCAT('machine checks passed; ', l.total, ' item(s) need a person: ', l.first_three)
         ELSE CONCAT(l.total, ' check(s) passed and ', c.protected_paths, ' protected path(s) are unchanged')
       END AS reason,
       l.entries
FROM lists l
JOIN contracts c ON c.task_id = l.task_id
