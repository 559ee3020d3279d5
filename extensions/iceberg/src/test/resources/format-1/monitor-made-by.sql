-- How the folder "monitor" was made. The rows of 1 January had then expired, so only the summary's saved states know them.
-- Never make it anew: it stands for what users have stored.
CREATE STREAM m (ts TIMESTAMP, v INTEGER) RETAIN INTERVAL '2 days';
CREATE SUMMARY daily EVERY INTERVAL '1 day' AS
SELECT v % 2 AS odd, count(*) AS n, sum(v) AS total, avg(v) AS mean, var_pop(v) AS spread, max(v) AS top, median(v) AS middle,
    approx_count_distinct(v) AS kinds, kll(v) AS k, ddsketch(v) AS d
FROM m GROUP BY odd;
INSERT INTO m SELECT TIMESTAMP '2026-01-01 12:00', i FROM generate_series(1, 6) AS t(i);
ALTER STREAM m ADD COLUMN host VARCHAR;
INSERT INTO m VALUES ('2026-01-04 12:00', 10, 'a'), ('2026-01-04 13:00', 20, 'b'), ('2026-01-05 12:00', 30, 'a');
DELETE FROM m WHERE host = 'b';
CREATE TABLE counts (n BIGINT);
CREATE RECURRING QUERY tally EVERY INTERVAL '1000 days' AS INSERT INTO counts SELECT count(*) FROM m;
