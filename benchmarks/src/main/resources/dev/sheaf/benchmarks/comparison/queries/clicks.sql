-- Web analytics on one wide, skewed table: distinct counts, many string keys, text search and top-k.

-- 1. Clicks on advertisements
SELECT count(*) FROM clicks WHERE ad_network <> 0;

-- 2. Totals
SELECT sum(bytes_sent), count(load_ms), avg(screen_width), min(clicked_at), max(clicked_at) FROM clicks;

-- 3. Visitors
SELECT count(DISTINCT user_id) FROM clicks;

-- 4. Different searches
SELECT count(DISTINCT search_phrase) FROM clicks;

-- 5. Different pages
SELECT count(DISTINCT url) FROM clicks;

-- 6. Visitors by region
SELECT region_id, count(DISTINCT user_id) AS visitors FROM clicks GROUP BY region_id ORDER BY visitors DESC, region_id LIMIT 10;

-- 7. A summary by country, with several distinct counts
SELECT country, count(*) AS views, avg(load_ms), count(DISTINCT user_id), count(DISTINCT visit_id), count(DISTINCT site_id)
FROM clicks GROUP BY country ORDER BY views DESC;

-- 8. Visitors by phone
SELECT phone_model, count(DISTINCT user_id) AS visitors
FROM clicks WHERE phone_model <> '' GROUP BY phone_model ORDER BY visitors DESC, phone_model LIMIT 10;

-- 9. Top searches
SELECT search_phrase, count(*) AS n FROM clicks WHERE search_phrase <> '' GROUP BY search_phrase ORDER BY n DESC, search_phrase LIMIT 10;

-- 10. Searches that the most visitors made, by engine
SELECT search_engine, search_phrase, count(DISTINCT user_id) AS visitors
FROM clicks WHERE search_phrase <> '' GROUP BY ALL ORDER BY visitors DESC, search_engine, search_phrase LIMIT 10;

-- 11. The busiest visitors
SELECT user_id, count(*) AS n FROM clicks GROUP BY user_id ORDER BY n DESC, user_id LIMIT 10;

-- 12. Visitors who repeat a search within an hour of the day
SELECT user_id, extract(hour FROM clicked_at) AS hour_of_day, search_phrase, count(*) AS n
FROM clicks GROUP BY ALL ORDER BY n DESC, user_id, hour_of_day, search_phrase LIMIT 10;

-- 13. A key that is different in every row
SELECT click_id, client_ip, count(*) AS n, sum(bytes_sent) AS sent, avg(screen_width)
FROM clicks GROUP BY click_id, client_ip ORDER BY n DESC, sent DESC, click_id LIMIT 10;

-- 14. Top pages
SELECT url, count(*) AS n FROM clicks GROUP BY url ORDER BY n DESC, url LIMIT 10;

-- 15. Top titles of a week, on the third page of the list
SELECT title, count(*) AS n FROM clicks
WHERE click_date BETWEEN DATE '2024-03-11' AND DATE '2024-03-17' AND NOT is_refresh AND title <> ''
GROUP BY title ORDER BY n DESC, title LIMIT 10 OFFSET 20;

-- 16. From where to where, on one site
SELECT CASE WHEN search_engine = 0 AND ad_network = 0 THEN referrer ELSE '' END AS source, url, count(*) AS n
FROM clicks WHERE site_id = 2 GROUP BY ALL ORDER BY n DESC, source, url LIMIT 10;

-- 17. One visitor's clicks
SELECT clicked_at, url FROM clicks WHERE user_id = (SELECT user_id FROM clicks WHERE click_id = (SELECT max(click_id) FROM clicks));

-- 18. A word in the address
SELECT count(*) FROM clicks WHERE url LIKE '%montermi%';

-- 19. Words in the title and not in the address
SELECT search_phrase, min(url), min(title), count(*) AS n, count(DISTINCT user_id)
FROM clicks WHERE title LIKE '%Reviews%' AND url NOT LIKE '%.org/%' AND search_phrase <> ''
GROUP BY search_phrase ORDER BY n DESC, search_phrase LIMIT 10;

-- 20. A search in titles that ignores case
SELECT count(*) FROM clicks WHERE title ILIKE '%free delivery%';

-- 21. Whole rows of the first matches
SELECT * FROM clicks WHERE url LIKE '%/cart/%utm_campaign=ka%' ORDER BY clicked_at, click_id LIMIT 10;

-- 22. The first searches by the alphabet
SELECT search_phrase FROM clicks WHERE search_phrase <> '' ORDER BY search_phrase LIMIT 10;

-- 23. Whole rows of the slowest views
SELECT * FROM clicks WHERE load_ms IS NOT NULL ORDER BY load_ms DESC, click_id LIMIT 20;

-- 24. Sites with long addresses
SELECT site_id, avg(length(url)) AS chars, count(*) AS n
FROM clicks GROUP BY site_id HAVING count(*) > 10000 ORDER BY chars DESC, site_id LIMIT 25;

-- 25. Referring hosts, by a regular expression
SELECT regexp_replace(referrer, '^[a-z]+://(www\.)?([^/]*).*', '\2') AS host, count(*) AS n, min(referrer)
FROM clicks WHERE referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 25;

-- 26. Campaigns, by a regular expression
SELECT regexp_extract(url, 'utm_campaign=([a-z]+)', 1) AS campaign, count(*) AS n
FROM clicks GROUP BY campaign ORDER BY n DESC, campaign LIMIT 10;

-- 27. A filter by a regular expression
SELECT count(*) FROM clicks WHERE regexp_matches(url, '/(article|video)/.*-[0-9]{6}\.html$');

-- 28. Sections and browsers, by string functions
SELECT split_part(url, '/', 4) AS section, lower(split_part(split_part(user_agent, ') ', 2), '/', 1)) AS browser, count(*) AS n
FROM clicks GROUP BY ALL ORDER BY n DESC, section, browser LIMIT 20;

-- 29. Errors and load times by the hour
SELECT date_trunc('hour', clicked_at) AS hour_start, count(*) FILTER (WHERE status >= 400) AS errors, quantile_cont(load_ms, 0.95) AS p95
FROM clicks GROUP BY hour_start ORDER BY hour_start;

-- 30. Sessions, which end after half an hour without a click
SELECT count(*) FILTER (WHERE previous IS NULL OR clicked_at > previous + INTERVAL 30 MINUTE) AS sessions
FROM (SELECT clicked_at, lag(clicked_at) OVER (PARTITION BY user_id ORDER BY clicked_at) AS previous FROM clicks) c;
