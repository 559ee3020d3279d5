-- Watches the latency of three services. From the repository's root:
--
--   ./sheaf watch examples/watch/latency.sql
--   examples/watch/feed.sh        # in another terminal, for fresh rows
--
-- The rows are kept in data/requests, so a second run starts with those of the first.

CREATE STREAM requests (ts TIMESTAMP, service VARCHAR, millis DOUBLE) LOCATION 'data/requests';

CREATE SUMMARY recent EVERY INTERVAL '5 seconds' RETAIN INTERVAL '10 minutes' AS
SELECT service, count(*) AS n, ddsketch(millis) AS latency FROM requests GROUP BY service;

CREATE SUMMARY minutes EVERY INTERVAL '1 minute' AS
SELECT service, count(*) AS n, max(millis) AS slowest FROM requests GROUP BY service;

-- Two minutes of history, so that there is something to show at once.
INSERT INTO requests
SELECT localtimestamp - i * INTERVAL '100 milliseconds', service, typical * -ln(1 - random())
FROM range(1200) AS t(i), (VALUES ('api', 20), ('cart', 45), ('search', 120)) AS s(service, typical);

CREATE RECURRING QUERY last_minute EVERY INTERVAL '2 seconds' AS
SELECT service, sum(n) AS requests, round(sketch_quantile(sketch_merge(latency), 0.99)) AS p99_millis
FROM recent WHERE window_end > localtimestamp - INTERVAL '1 minute'
GROUP BY service ORDER BY service;

CREATE RECURRING QUERY slowest_minutes EVERY INTERVAL '10 seconds' AS
SELECT window_end, service, round(slowest) AS millis FROM minutes ORDER BY slowest DESC LIMIT 3;

EXPLAIN WORKLOAD;
