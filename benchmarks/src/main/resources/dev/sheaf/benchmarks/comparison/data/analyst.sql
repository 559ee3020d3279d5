-- What analysts reshape and take apart, five million rows each at scale 1.

CREATE MACRO symbol(key, salt) AS 'S' || lpad(uniform(key, salt, 500)::VARCHAR, 3, '0');

-- A year of trades, in the order of time.
COPY (
    SELECT i AS id, symbol(i, 1) AS symbol, 'venue_' || uniform(i, 2, 8) AS venue, uniform(i, 3, scaled(50000))::INTEGER AS account,
        TIMESTAMP '2025-01-01' + to_microseconds(i * (31536000000000 // scaled(5000000)) + uniform(i, 4, 1000000)) AS traded_at,
        uniform(i, 5, 1000)::INTEGER AS quantity
    FROM range(scaled(5000000)) t(i)
) TO '${DATA}/trades.parquet';

-- No two share a time, so each trade has one nearest quote. Prices are multiples of 1/64, so sums are exact in any order.
CREATE MACRO prices(n) AS TABLE
    SELECT symbol(i, 6) AS symbol,
        TIMESTAMP '2025-01-01' + to_microseconds(i * (31536000000000 // n) + uniform(i, 7, 1000000)) AS quoted_at,
        uniform(i, 8, 64000) / 64 AS price
    FROM range(n) t(i);

COPY (FROM prices(scaled(5000000))) TO '${DATA}/quotes.parquet';

COPY (FROM prices(scaled(100000))) TO '${DATA}/fixings.parquet';

-- Events as an application logs them: JSON in a column of text.
COPY (
    SELECT i AS id, json_object(
        'kind', ['view', 'click', 'cart', 'buy'][uniform(i, 21, 4)::INTEGER],
        'user', json_object('id', uniform(i, 22, scaled(500000)), 'plan', ['free', 'team', 'pro'][uniform(i, 23, 3)::INTEGER]),
        'symbols', [symbol(i, 24), symbol(i, 25)],
        'amount', uniform(i, 26, 64000) / 64,
        'note', CASE WHEN uniform(i, 27, 5) = 1 THEN 'said "ok" to ' || symbol(i, 28) END)::VARCHAR AS body
    FROM range(scaled(5000000)) t(i)
) TO '${DATA}/events.parquet';

-- Baskets of up to eight prices.
COPY (
    SELECT i AS id, uniform(i, 20, 50)::INTEGER AS rebate,
        [uniform(i * 8 + item, 21, 1000)::INTEGER FOR item IN range(uniform(i, 22, 9)::BIGINT)] AS prices
    FROM range(scaled(5000000)) t(i)
) TO '${DATA}/baskets.parquet';
