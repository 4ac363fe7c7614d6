-- The status of a claim, from the counts of what was compared.
-- A divergence stands whatever else went wrong. Without one, a claim holds only if nothing was left out;
-- a search needs only to have compared something.

WITH judged AS (
  SELECT c.*,
         CASE
           WHEN kind = 'baseline_stability' AND diverging > 0 THEN 'HUMAN_REVIEW'
           WHEN diverging > 0 THEN 'DIVERGED'
           WHEN unsound OR compared = 0 OR compared < inputs AND kind <> 'counterexample_search' THEN 'UNVERIFIABLE'
           WHEN kind = 'performance_envelope' AND target_micros > source_micros + allowed_micros THEN 'DIVERGED'
           WHEN kind = 'finite_domain_proof' THEN 'PROVED_WITHIN_DECLARED_DOMAIN'
           WHEN kind IN ('corpus_equivalence', 'performance_envelope') THEN 'PRESERVED_WITHIN_ENVELOPE'
           ELSE 'NO_DIVERGENCE_FOUND'
         END AS outcome
  FROM claims c
)
SELECT number, outcome AS status,
       CASE
         WHEN outcome = 'UNVERIFIABLE' THEN CONCAT(compared, ' of ', inputs, ' input(s) compared', COALESCE(CONCAT('; ', obstacle), ''))
         WHEN outcome = 'HUMAN_REVIEW' THEN CONCAT(diverging, ' path(s) vary between runs of the source and no policy covers them, first ', first_path)
         WHEN kind = 'performance_envelope' THEN CONCAT(
           'target ', ROUND(target_micros / 1000000, 4), 's ', IF(outcome = 'DIVERGED', 'exceeds', 'within'), ' bound ',
           ROUND((source_micros + allowed_micros) / 1000000, 4), 's derived from source ', ROUND(source_micros / 1000000, 4), 's')
         WHEN outcome = 'DIVERGED' AND kind = 'counterexample_search' THEN CONCAT('divergence found, first at ', first_path)
         WHEN outcome = 'DIVERGED' THEN CONCAT(diverging, ' of ', inputs, ' input(s) diverged, first at ', first_path)
         WHEN kind = 'finite_domain_proof' THEN CONCAT('all ', inputs, ' member(s) of the declared domain compared equivalent')
         WHEN kind = 'corpus_equivalence' THEN CONCAT(inputs, ' corpus input(s) compared equivalent under the declared policies')
         WHEN kind = 'counterexample_search' THEN CONCAT('no divergence in ', compared, ' compared run(s) of ', inputs, '; this is not a proof')
         ELSE CONCAT('the source agrees with itself on ', inputs, ' input(s) under the declared policies')
       END AS detail
FROM judged
