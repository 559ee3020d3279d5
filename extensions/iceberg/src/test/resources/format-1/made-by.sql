-- How the folder beside this file was made. It was then moved and opened once more, which archived its snapshots.
-- Never make it anew: it stands for what users have stored.
CREATE SCHEMA crm;
CREATE TYPE crm.tier AS ENUM ('gold', 'bronze');
CREATE SEQUENCE tickets START 100 INCREMENT -3 MINVALUE 90 MAXVALUE 100 CYCLE;
CREATE TABLE crm.client (
    id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
    tier crm.tier DEFAULT 'bronze', age TINYINT CHECK (age >= 0), months INTEGER GENERATED ALWAYS AS (age * 12),
    ticket BIGINT DEFAULT nextval('tickets'));
COMMENT ON TABLE crm.client IS 'who pays';
INSERT INTO crm.client (name, tier, age) VALUES ('Łucja', 'gold', 3), ('ann', DEFAULT, NULL);
CREATE TABLE kinds AS SELECT
    true AS b, -2::SMALLINT AS s, 1.5::REAL AS r, 'NaN'::DOUBLE AS d, 1234567890123456789.012::DECIMAL(22,3) AS n,
    DATE '1969-12-31' AS day, TIME '01:02:03.000004' AS t, '2020-01-01 00:00:00.000000001'::TIMESTAMP_NS AS ns,
    TIMESTAMPTZ '2026-03-01 12:00:00+02' AS z, INTERVAL '1 month -2 days' AS i, '\x00a'::BLOB AS bytes,
    '00000000-0000-0000-0000-000000000001'::UUID AS u, '{"a":1}'::JSON AS j,
    [{'k': MAP {'x': INTERVAL '3 hours'}}, NULL] AS nested;
CREATE TABLE sale PARTITIONED BY (month(sold)) SORTED BY (id DESC) AS
    SELECT i AS id, TIMESTAMP '2024-01-29' + i * INTERVAL 1 DAY AS sold, i * 10 AS cents, 'x' AS note FROM range(6) r(i);
BEGIN;
DELETE FROM sale WHERE id = 0;
UPDATE sale SET cents = 7 WHERE id = 4;
ALTER TABLE sale RENAME COLUMN cents TO amount;
ALTER TABLE sale DROP COLUMN note;
ALTER TABLE sale ADD COLUMN note VARCHAR DEFAULT 'none';
CREATE UNIQUE INDEX sale_id ON sale (id);
COMMIT;
CREATE TABLE gone (i INTEGER);
DROP TABLE gone;
CREATE VIEW total (amount) AS SELECT sum(amount) FROM sale;
CREATE MACRO scaled(x, factor := 2) AS x * factor;
CREATE MACRO dear(least) AS TABLE SELECT id FROM sale WHERE amount >= least;
CREATE EXTERNAL TABLE plain LOCATION '/tmp/outside/a.csv';
CREATE EXTERNAL TABLE typed (n SMALLINT) STORED AS CSV PARTITIONED BY (p INTEGER) LOCATION '/tmp/outside/typed/';
ALTER DATABASE RETAIN INTERVAL 3660 DAY;
