-- Reshaping, and values inside values. A large result is summed up by an outer query, so that the time is not that of fetching it.

-- PIVOT into eight columns, which are found in the data
PIVOT trades ON venue USING sum(quantity) GROUP BY symbol;

-- PIVOT into twelve listed columns, for many rows
SELECT count(*), sum("1"), max("6"), min("12"), sum(COLUMNS('^[2-9]$|^1[01]$'))
FROM (PIVOT trades ON month(traded_at) IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) USING sum(quantity) GROUP BY account);

-- PIVOT into five hundred columns
PIVOT trades ON symbol USING avg(quantity) GROUP BY venue;

-- ASOF JOIN with a small table
SELECT venue, count(*), sum(quantity * price) FROM trades t ASOF JOIN fixings f ON t.symbol = f.symbol AND traded_at >= quoted_at GROUP BY venue;

-- ASOF JOIN of two large tables
SELECT venue, count(price), sum(quantity * price) FROM trades t ASOF LEFT JOIN quotes q ON t.symbol = q.symbol AND traded_at >= quoted_at GROUP BY venue;

-- ASOF JOIN without a key
SELECT count(*), sum(quantity * price) FROM trades ASOF JOIN fixings ON traded_at < quoted_at;

-- JSON: one path
SELECT body ->> 'kind' AS kind, count(*) FROM events GROUP BY kind;

-- JSON: a filter and three paths
SELECT body -> 'user' ->> 'plan' AS plan, sum((body ->> 'amount')::DOUBLE), max(body ->> '$.symbols[1]')
FROM events WHERE (body ->> 'kind') <> 'view' GROUP BY plan;

-- A lambda that captures a column
SELECT sum(list_sum(list_transform(prices, lambda p: p * 2 - rebate))) FROM baskets;

-- A lambda that filters
SELECT sum(len(list_filter(prices, lambda p: p > 10 * rebate))) FROM baskets;

-- A lambda that reduces
SELECT sum(list_reduce(prices, lambda most, p: greatest(most, p - rebate), 0)) FROM baskets;
