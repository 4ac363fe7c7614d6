-- Pairs of functions that are nearly the same, best first. Similarity is the share of their shingles
-- (pairs of adjacent tokens, with local names blanked) that they have in common.
-- _overlaps gives the candidates without comparing all pairs. One row past the limit shows that there are more.

WITH candidates AS (SELECT a, b, in_common FROM _overlaps(:threshold, :limit + 1))
SELECT a.file AS file_a, a.qualname AS name_a, a.line AS line_a, a.end_line AS end_line_a,
       b.file AS file_b, b.qualname AS name_b, b.line AS line_b, b.end_line AS end_line_b,
       ROUND(2.0000 * c.in_common / (a.shingles + b.shingles), 3) AS similarity
FROM candidates c
JOIN _shapes a ON a.id = c.a
JOIN _shapes b ON b.id = c.b
WHERE 2 * c.in_common >= :threshold * (a.shingles + b.shingles)
ORDER BY similarity DESC, a.id, b.id
