-- CSV and JSON Lines, read in place.

-- 1. Counting the rows of a quarter
SELECT count(*) FROM '${DATA}/measures.csv' WHERE taken_at >= TIMESTAMP '2024-10-01 00:00:00';

-- 2. Two columns of many
SELECT id1, sum(v3) FROM '${DATA}/measures.csv' GROUP BY id1;

-- 3. Every column
SELECT min(id1), min(id2), max(id3), sum(id4), sum(id5), max(id6), sum(v1), count(v2), sum(v3), max(taken_at), max(note)
FROM '${DATA}/measures.csv';

-- 4. A search in quoted text, joined with Parquet
SELECT m.kind, count(*) FROM '${DATA}/measures.csv' c JOIN medium m ON c.id6 = m.id WHERE c.note LIKE '%"ok" ka%' GROUP BY m.kind;

-- 5. Counting the objects with one value
SELECT count(*) FROM '${DATA}/measures.jsonl' WHERE id1 = 'id042';

-- 6. Three keys of many
SELECT date_trunc('month', taken_at) AS month_start, id4 % 3 AS lane, sum(v3) FROM '${DATA}/measures.jsonl' GROUP BY ALL;

-- 7. Nested objects
SELECT device.model AS model, count(*) AS n, max(device.version) FROM '${DATA}/measures.jsonl' GROUP BY ALL ORDER BY n DESC, model LIMIT 10;

-- 8. Arrays
SELECT tag, count(*) AS n FROM (SELECT unnest(tags) AS tag FROM '${DATA}/measures.jsonl') t GROUP BY tag ORDER BY n DESC, tag LIMIT 10;

-- 9. A look at the first rows
SELECT count(id3), count(v3), count(note) FROM (SELECT * FROM '${DATA}/measures.jsonl' WHERE v1 = 5 LIMIT 5) t;
