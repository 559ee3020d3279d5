#!/bin/sh
# Drops a Parquet file of made-up requests into the folder of latency.sql's stream, every few seconds until Ctrl-C.
# Run it from the repository's root. COPY renames each file into place, so the stream never sees half of one.
set -eu
mkdir -p data/requests
while :; do
  ./sheaf -c "COPY (
    SELECT localtimestamp - i * INTERVAL '100 milliseconds' AS ts, service, typical * -ln(1 - random()) AS millis
    FROM range(30) AS t(i), (VALUES ('api', 20), ('cart', 45), ('search', 120)) AS s(service, typical)
  ) TO 'data/requests/feed-$(date +%s)-$$.parquet'"
  sleep 2
done
