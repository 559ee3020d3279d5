-- The launchers run this once, and cache the classes that it loads. Every cached class adds a little to each start.
COPY (SELECT i, CAST(i % 3 AS VARCHAR) AS s, i * 0.5 AS d, DATE '2024-01-01' + CAST(i AS INTEGER) AS day
      FROM generate_series(1, 9) t(i)) TO 'sample.parquet';
CREATE VIEW sample AS FROM 'sample.parquet';
SELECT 1 + 1, upper('a');
SET threads = 2;
SELECT count(*), min(day), avg(d) FROM sample WHERE s LIKE '%1' AND day >= DATE '2024-01-02';
SELECT a.s, sum(b.d) FROM sample a JOIN sample b USING (i) WHERE i > 1 GROUP BY 1 ORDER BY 2;
SELECT * FROM sample ORDER BY d DESC LIMIT 3;
