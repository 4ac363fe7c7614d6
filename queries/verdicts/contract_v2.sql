-- The verdict on a contract, from nothing but what was observed: paths, exit codes, rows, each test, the lines that ran,
-- and what the change's text shows. A contract that asks only for the first three is judged by version 1, to the same effect.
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
           -- Tests that may grow are judged by their signs, unless the checks themselves altered them.
           WHEN expect = 'tests_only_grow' AND (phase = 'before' OR sealed IS NULL) THEN NULL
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
faulty_tests AS (
  SELECT o.verdict_seq, o.task_id, o.position, o.subject, t.test,
         CASE
           -- The exit code is the work's to give. Where the contract expects failures, only new ones count.
           WHEN t.outcome IN ('failed', 'not loaded') AND (o.sealed = '0' OR t.sealed <=> 'passed') THEN 'failed'
           WHEN t.may_go OR t.sealed <=> 'skipped' OR t.outcome <=> t.sealed OR t.is_new THEN NULL
           WHEN t.outcome IS NULL THEN 'ran at sealing, and now went missing'
           WHEN t.outcome NOT IN ('skipped', 'expected to fail') THEN NULL
           WHEN t.sealed IS NULL THEN 'did not load at sealing, and now do not run'
           ELSE CONCAT('ran at sealing, and now are ', t.outcome)
         END AS fault
  FROM observations o
  JOIN test_results t ON t.verdict_seq = o.verdict_seq AND t.check_id = o.subject
  WHERE o.kind = 'report'
),
measures AS (
  SELECT o.*,
         (SELECT COUNT(*) FROM test_results t
          WHERE o.kind = 'report' AND t.verdict_seq = o.verdict_seq AND t.check_id = o.subject AND t.outcome IN ('passed', 'failed')) AS tests_run,
         (SELECT COUNT(*) FROM test_results t
          WHERE o.kind = 'new tests' AND t.verdict_seq = o.verdict_seq AND t.check_id = o.subject AND t.outcome = 'passed'
            AND t.on_sealed_code IN ('failed', 'not loaded')) AS biting,
         (SELECT MIN(t.test) FROM test_results t
          WHERE o.kind = 'new tests' AND t.verdict_seq = o.verdict_seq AND t.check_id = o.subject AND t.is_new
            AND COALESCE(t.on_sealed_code, '') NOT IN ('failed', 'not loaded')) AS toothless,
         (SELECT COUNT(*) FROM executed_lines l WHERE o.kind = 'coverage' AND l.verdict_seq = o.verdict_seq AND l.check_id = o.subject) AS changed_lines,
         (SELECT COUNT(*) FROM executed_lines l WHERE o.kind = 'coverage' AND l.verdict_seq = o.verdict_seq AND l.check_id = o.subject AND l.executed) AS lines_run
  FROM observations o
  WHERE o.kind IN ('report', 'coverage', 'new tests', 'sealed code')
),
candidates AS (
  SELECT verdict_seq, task_id, list, position,
         CASE list
           WHEN 1 THEN CONCAT(subject, ': ', path_change, IF(expect = 'changes_only_in', ' outside the allowed paths', ''),
                              IF(phase = 'after', ' while the checks ran', ''), IF(reason = '', '', CONCAT(' (', reason, ')')))
           WHEN 2 THEN IF(kind = 'command',
                          LEFT(CONCAT(subject, ': exit ', observed, ' (wanted ', sealed, ') ', detail), 200),
                          LEFT(CONCAT(subject, ': ', CONCAT_WS(', and ', rows_gained, rows_lost)), 500))
           WHEN 3 THEN CONCAT(subject, ': ', IF(ran, blind_spots, detail))
           WHEN 4 THEN CONCAT(subject, ': ', IF(reason = '', 'review', reason))
           ELSE subject
         END AS entry
  FROM placed
  UNION ALL
  SELECT verdict_seq, task_id, IF(fault LIKE 'did not load%', 4, 2), position, CONCAT(subject, ': ', COUNT(*), ' test(s) ', fault, ', such as ', MIN(test))
  FROM faulty_tests
  WHERE fault IS NOT NULL
  GROUP BY verdict_seq, task_id, position, subject, fault
  UNION ALL
  SELECT verdict_seq, task_id,
         CASE
           WHEN NOT ran OR kind = 'report' AND tests_run = 0 THEN 3
           WHEN kind = 'new tests' AND (biting = 0 OR expect = 'all' AND toothless IS NOT NULL) THEN 2
           WHEN kind = 'coverage' AND 100 * lines_run < CAST(sealed AS SIGNED) * changed_lines THEN 2
         END,
         position,
         CASE
           WHEN kind = 'sealed code' THEN CONCAT('the sealed code cannot be compared with the work: ', detail)
           WHEN NOT ran AND kind = 'new tests' THEN CONCAT(subject, ': the new tests cannot be run on the sealed code: ', detail)
           WHEN NOT ran THEN CONCAT(subject, ': its ', kind, ' cannot be read: ', detail)
           WHEN kind = 'report' THEN CONCAT(subject, ': no test ran')
           WHEN kind = 'coverage' THEN CONCAT(subject, ': ', lines_run, ' of ', changed_lines, ' changed line(s) ran, and ', sealed, '% must')
           WHEN toothless IS NOT NULL THEN CONCAT(subject, ': the new test ', toothless, ' does not fail on the sealed code')
           ELSE CONCAT(subject, ': the work adds no test that fails on the sealed code')
         END
  FROM measures
  UNION ALL
  SELECT verdict_seq, task_id,
         CASE WHEN expect IN ('test changed', 'test gone', 'override') THEN 1 WHEN expect = 'unreadable' THEN 3 ELSE 4 END,
         position, CONCAT(subject, ': ', detail)
  FROM observations
  WHERE kind = 'sign' AND NOT allowed
),
-- A check has passed only if nothing that it reported is amiss.
worst AS (
  SELECT c.*, MIN(list) OVER (PARTITION BY verdict_seq, position) AS worst_list FROM candidates c WHERE list IS NOT NULL
),
entries AS (
  SELECT verdict_seq, task_id, list, entry, ROW_NUMBER() OVER (PARTITION BY verdict_seq, list ORDER BY position, entry) AS n
  FROM worst
  WHERE list < 5 OR worst_list >= 4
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
         WHEN 1 THEN CONCAT(l.total, ' forbidden change(s): ', l.first_three)
         WHEN 2 THEN CONCAT(l.total, ' failure(s) in the completion checks: ', l.first_three)
         WHEN 3 THEN CONCAT(l.total, ' check(s) could not be run, so the work is unverified rather than accepted: ', l.first_three)
         WHEN 4 THEN CONCAT('machine checks passed; ', l.total, ' item(s) need a person: ', l.first_three)
         ELSE CONCAT(l.total, ' check(s) passed and ', c.protected_paths, ' protected path(s) are unchanged')
       END AS reason,
       l.entries
FROM lists l
JOIN contracts c ON c.task_id = l.task_id
