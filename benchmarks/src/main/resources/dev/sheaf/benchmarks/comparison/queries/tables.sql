-- What a data frame library is timed on: groups, windows, sorts and joins of unordered rows.
-- A large result is summed up by an outer query, so that the time is not that of fetching it.

-- 1. A hundred groups
SELECT id1, sum(v1) FROM measures GROUP BY id1;

-- 2. Ten thousand groups of two strings
SELECT count(*), max(s) FROM (SELECT id1, id2, sum(v1) AS s FROM measures GROUP BY id1, id2) g;

-- 3. Many groups of a string
SELECT count(*), max(s), min(a) FROM (SELECT id3, sum(v1) AS s, avg(v3) AS a FROM measures GROUP BY id3) g;

-- 4. Many groups of a number
SELECT count(*), max(a), max(b), min(c) FROM (SELECT id6, sum(v1) AS a, avg(v2) AS b, max(v3) - min(v3) AS c FROM measures GROUP BY id6) g;

-- 5. Medians and deviations
SELECT count(*), sum(m), max(d) FROM (SELECT id4, id5, median(v3) AS m, stddev(v3) AS d FROM measures GROUP BY id4, id5) g;

-- 6. Percentiles of a whole column
SELECT median(v3), quantile_cont(v3, 0.99), quantile_disc(taken_at, 0.25) FROM measures;

-- 7. Correlations
SELECT count(*), max(r), min(r) FROM (SELECT id2, id4, corr(v1, v2) AS r FROM measures GROUP BY id2, id4) g;

-- 8. As many groups as rows
SELECT count(*), max(s), max(n) FROM (SELECT sum(v3) AS s, count(*) AS n FROM measures GROUP BY id1, id2, id3, id4, id5, id6) g;

-- 9. Subtotals
SELECT count(*), sum(s), max(n) FROM (SELECT sum(v3) AS s, count(*) AS n FROM measures GROUP BY CUBE (id1, id4, v1)) g;

-- 10. The two largest of each group
SELECT count(*), sum(v3) FROM (SELECT v3, row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place FROM measures) w WHERE place <= 2;

-- 11. Running totals
SELECT max(total), sum(total) FROM (SELECT sum(v1) OVER (PARTITION BY id3 ORDER BY taken_at) AS total FROM measures) w;

-- 12. Moving averages
SELECT min(smooth), max(smooth)
FROM (SELECT avg(v3) OVER (PARTITION BY id1 ORDER BY taken_at, v3 ROWS BETWEEN 29 PRECEDING AND CURRENT ROW) AS smooth FROM measures) w;

-- 13. Each row beside its group's average
SELECT count(*) FROM (SELECT v3, avg(v3) OVER (PARTITION BY id4, id5) AS usual FROM measures) w WHERE v3 > 1.5 * usual;

-- 14. Ranks among all rows
SELECT sum(place * v1) FROM (SELECT v1, rank() OVER (ORDER BY v3) AS place FROM measures) w;

-- 15. A whole sort by numbers, of which the last rows are read
SELECT v3, taken_at, id6 FROM measures ORDER BY v3, taken_at, id6 OFFSET 4999990;

-- 16. A whole sort by strings
SELECT id3, id1, v3, v1 FROM measures ORDER BY id3 DESC, id1, v3, v1 OFFSET 4999990;

-- 17. Joins with two small tables, by a string and by a number
SELECT s.kind, count(*), count(m.v2), sum(f.v1), sum(m.v2)
FROM facts f JOIN small s ON f.small_name = s.name LEFT JOIN medium m ON f.medium_id = m.id GROUP BY s.kind;

-- 18. Two large tables, by a number
SELECT count(*), sum(f.v1), sum(l.v2), max(l.kind) FROM facts f JOIN large l ON f.large_id = l.id;

-- 19. Two large tables, by a string
SELECT count(*), count(l.v2), sum(f.v1 - l.v2) FROM facts f LEFT JOIN large l ON f.large_name = l.name;

-- 20. What either large table lacks
SELECT count(*), count(f.v1), count(l.v2) FROM facts f FULL JOIN large l ON f.large_id = l.id WHERE f.large_id IS NULL OR l.id IS NULL;

-- 21. A difference of sets
SELECT count(*) FROM (SELECT large_id FROM facts EXCEPT SELECT id FROM large) d;

-- 22. A join on ranges
SELECT count(*), sum(m.v1)
FROM measures m JOIN (SELECT id * 2 AS low, id * 2 + 1 AS high FROM medium WHERE id <= 1000) band ON m.v3 >= band.low AND m.v3 < band.high
WHERE m.id4 <= 10;
