-- The verdict on a session of hc assure or hc repair, from its claims' results and what else was noticed.
-- A result counts only for the manifest and the target that it was reached on, so an edit voids it. Among those
-- that count a divergence stands, and otherwise the latest does. The first list that has an entry decides.
-- There is a row for each entry; those with `decides` give the verdict.

WITH chosen AS (
  SELECT d.*,
         (SELECT COALESCE(MAX(IF(c.status = 'DIVERGED', c.number, NULL)), MAX(IF(c.partial, NULL, c.number)))
          FROM claims c
          WHERE c.kind = d.kind AND c.manifest_digest = d.manifest_digest
            AND (c.kind = 'baseline_stability' OR c.target_digest = d.target_digest)) AS number,
         (SELECT CASE
                   WHEN c.target_digest = d.target_digest THEN 'searched with less effort than the manifest asks'
                   WHEN c.unsound THEN c.obstacle
                   ELSE 'the target has changed since it was evaluated'
                 END
          FROM claims c
          WHERE c.kind = d.kind AND c.manifest_digest = d.manifest_digest
          ORDER BY c.number DESC
          LIMIT 1) AS why_void
  FROM _demands d
),
entries AS (
  SELECT d.position,
         CASE
           WHEN c.status = 'HUMAN_REVIEW' THEN 6
           WHEN NOT d.mandatory THEN 10
           WHEN c.status IS NULL THEN 4
           WHEN c.status = 'DIVERGED' THEN 3
           WHEN c.status = 'PRESERVED_WITHIN_ENVELOPE' THEN 7
           WHEN c.status = 'PROVED_WITHIN_DECLARED_DOMAIN' THEN 8
           WHEN c.status = 'NO_DIVERGENCE_FOUND' THEN 9
           ELSE 5
         END AS list,
         d.claim_id, COALESCE(c.status, 'never evaluated') AS claim_status, c.number,
         CASE
           WHEN c.status IS NULL THEN CONCAT(d.claim_id, ': ', COALESCE(d.why_void, CONCAT('never evaluated under manifest ', LEFT(d.manifest_digest, 12))))
           WHEN c.status IN ('DIVERGED', 'UNVERIFIABLE', 'HUMAN_REVIEW') THEN CONCAT(d.claim_id, ': ', c.detail)
           ELSE d.claim_id
         END AS entry
  FROM chosen d
  LEFT JOIN claims c ON c.number = d.number
  UNION ALL
  SELECT 1000 + position,
         CASE
           WHEN kind IN ('damage', 'changed meanwhile') THEN 1
           WHEN kind IN ('outside owned paths', 'new finding') THEN 2
           WHEN kind IN ('review item', 'volatile path', 'weakening amendment', 'ignored files') THEN 6
           ELSE 5
         END,
         '', '', 0, detail
  FROM _concerns
),
numbered AS (
  SELECT e.*, ROW_NUMBER() OVER (PARTITION BY list ORDER BY position) AS n FROM entries e
),
deciding AS (
  SELECT list, COUNT(*) AS total, GROUP_CONCAT(IF(n <= 3, entry, NULL) ORDER BY n SEPARATOR '; ') AS first_three
  FROM numbered
  GROUP BY list
  ORDER BY list
  LIMIT 1
),
tally AS (
  SELECT SUM(IF(list BETWEEN 7 AND 9, 1, 0)) AS held,
         GROUP_CONCAT(IF(list = 10 AND claim_status = 'DIVERGED', entry, NULL) ORDER BY position SEPARATOR '; ') AS optional_divergences
  FROM entries
)
SELECT ELT(e.list, 'integrity', 'constraint_breaks', 'diverged', 'never_evaluated', 'unverifiable', 'needs_human',
           'preserved', 'proved', 'no_divergence_found', 'informational') AS list,
       e.entry, e.claim_id, e.claim_status, e.number,
       e.list = d.list AS decides,
       CASE WHEN d.list <= 3 THEN 'BLOCK' WHEN d.list = 6 THEN 'HUMAN_REVIEW' WHEN d.list IN (7, 8, 9) THEN 'PASS' ELSE 'UNVERIFIABLE' END AS status,
       CASE d.list
         WHEN 1 THEN CONCAT('the evidence cannot be trusted: ', d.first_three)
         WHEN 2 THEN CONCAT(d.total, ' constraint(s) broken: ', d.first_three)
         WHEN 3 THEN CONCAT(d.total, ' mandatory claim(s) diverged: ', d.first_three)
         WHEN 4 THEN CONCAT('not every mandatory claim was evaluated: ', d.first_three)
         WHEN 5 THEN CONCAT(d.total, ' thing(s) could not be verified: ', d.first_three)
         WHEN 6 THEN CONCAT('no claim diverged; ', d.total, ' item(s) need a person: ', d.first_three)
         ELSE CONCAT(t.held, ' mandatory claim(s) hold within the declared envelope',
                     COALESCE(CONCAT('; an optional claim diverged: ', t.optional_divergences), ''))
       END AS reason
FROM entries e, deciding d, tally t
ORDER BY e.list, e.position
