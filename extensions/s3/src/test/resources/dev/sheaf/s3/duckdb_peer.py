"""DuckDB for StoreBenchmark. A line of input is a number of clients and queries in Base64; its answer is their seconds."""
import base64
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb

database = duckdb.connect(config={
    "extension_directory": sys.prefix + "/duckdb/extensions",
    "allow_unsigned_extensions": True,
    "autoinstall_known_extensions": False,
})
# Sheaf keeps footers between queries, so DuckDB may too. Neither keeps data.
database.execute("LOAD httpfs; SET GLOBAL parquet_metadata_cache = true; SET GLOBAL enable_external_file_cache = false")
database.execute("SET enable_progress_bar = false")


def run(query):
    with database.cursor() as connection:
        start = time.perf_counter()
        connection.execute(query).fetchall()
        return time.perf_counter() - start


for line in sys.stdin:
    count, *queries = line.split()
    with ThreadPoolExecutor(int(count)) as clients:
        print(*clients.map(run, (base64.b64decode(query).decode() for query in queries)), flush=True)
