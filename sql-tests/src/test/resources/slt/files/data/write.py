"""Writes the binary files beside it with pyarrow and Polars, which share no code with Sheaf. Run it in this folder."""
import datetime as dt
import uuid
from decimal import Decimal

import polars
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

LONG = "a text that is too long to be inlined in a view"


def column(kind, first, second):
    return pa.array([first, None, second], kind)


moment = dt.datetime(2024, 3, 10, 2, 30, 1)
early = dt.datetime(1969, 12, 31, 23, 59, 59)
point = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
types = pa.table({
    "flag": column(pa.bool_(), True, False),
    "i8": column(pa.int8(), -128, 127),
    "i16": column(pa.int16(), -32768, 32767),
    "u8": column(pa.uint8(), 255, 0),
    "u16": column(pa.uint16(), 65535, 0),
    "u32": column(pa.uint32(), 2**32 - 1, 0),
    "u64": column(pa.uint64(), 2**64 - 1, 0),
    "f16": column(pa.float32(), 1.5, -0.25).cast(pa.float16()),
    "f32": column(pa.float32(), 2.5, -0.125),
    "d128": column(pa.decimal128(30, 2), Decimal("-1234567890123456789012345678.90"), Decimal("0.01")),
    "d256": column(pa.decimal256(20, 1), Decimal("-1.5"), Decimal("2.0")),
    "d50": column(pa.decimal256(50, 0), Decimal(1), Decimal(2)),
    "date64": column(pa.date64(), moment.date(), early.date()),
    "time_s": column(pa.time32("s"), moment.time(), early.time()),
    "time_ns": column(pa.time64("ns"), 1_999, 0),
    "ts_s": column(pa.timestamp("s"), moment, early),
    "ts_ns": column(pa.timestamp("ns"), 1_000_000_001, -1),
    "ts_paris": column(pa.timestamp("ns", "Europe/Paris"), 1_000_001_999, -1),
    "ts_huge": column(pa.timestamp("s"), 2**62, 0),
    "took": column(pa.duration("ms"), 1500, -1),
    "span": column(pa.month_day_nano_interval(), (1, -2, 3000), (0, 0, 0)),
    "large": column(pa.large_string(), "é", ""),
    "viewed": column(pa.string_view(), LONG, "short"),
    "fixed": column(pa.binary(2), b"ab", b"cd"),
    "id": column(pa.uuid(), uuid.UUID(int=255).bytes, uuid.UUID(int=2**127).bytes),
    "size": column(pa.dictionary(pa.uint8(), pa.string()), "small", "large"),
    "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["same", None]),
    "nothing": pa.nulls(3),
    "either": pa.UnionArray.from_sparse(pa.array([0, 1, 0], pa.int8()), [pa.array([1, 2, 3]), pa.array(list("abc"))]),
    "large_list": column(pa.large_list(pa.string_view()), [LONG, None], []),
    "list_view": column(pa.list_view(pa.int8()), [1, 2], [3]),
    "pair": column(pa.list_(pa.int16(), 2), [1, None], [3, 4]),
    "sizes": column(pa.list_(pa.dictionary(pa.int8(), pa.string())), ["s", None, "l"], ["s"]),
    "point": column(point, {"x": 1, "tags": ["a"]}, {"x": None, "tags": None}),
    "counts": column(pa.map_(pa.string(), pa.int32()), [("a", 1), ("b", None)], []),
    "last": column(pa.int64(), 1, 3),
})
with pa.ipc.new_file("types.arrow", types.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as file:
    file.write(types)

# The second batch adds to the dictionary, and the third replaces it. Each is longer than a morsel.
ROWS = 140_000
towns = pa.schema([("town", pa.dictionary(pa.int8(), pa.string()))])
options = pa.ipc.IpcWriteOptions(compression="zstd", emit_dictionary_deltas=True)
with pa.ipc.new_stream("towns.arrows", towns, options=options) as stream:
    for entries in (["Lyon"], ["Lyon", "Oslo"], ["Riga"]):
        ids = pa.array([len(entries) - 1] * ROWS, pa.int8())
        stream.write(pa.record_batch([pa.DictionaryArray.from_arrays(ids, entries)], schema=towns))

# Buffers of over 64 KB take several LZ4 blocks, which pyarrow links. Arrow Java has no vectors for these decimals.
narrow = column(pa.decimal32(9, 2), Decimal("-9999999.99"), Decimal("0.01"))
broken = pa.array([b"a\xc3", b"\xa9", b"ok"]).view(pa.string())
unusual = pa.table({
    "id": [1, 2, 3],
    "long": [" ".join(f"word {i % 37}" for i in range(30_000)), "z" * 100_000, None],
    "d32": narrow,
    "d64": column(pa.decimal64(18, 3), Decimal("-999999999999999.999"), Decimal("2.5")),
    "d32_list": pa.ListArray.from_arrays([0, 2, 2, 3], narrow),
    "d32_ids": pa.DictionaryArray.from_arrays(pa.array([2, 0, None], pa.int8()), narrow),
    "hundreds": column(pa.decimal32(5, -2), Decimal(100), Decimal(200)),
    "cut": broken,
    "cut_view": pa.array([LONG.encode() + b"\xff", b"", None], pa.binary_view()).view(pa.string_view()),
    "cut_ids": pa.DictionaryArray.from_arrays(pa.array([2, 0, None], pa.int8()), broken),
    "cut_list": pa.ListArray.from_arrays([0, 2, 2, 3], broken),
})
with pa.ipc.new_file("unusual.feather", unusual.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as file:
    file.write(unusual)

orders = pa.table({
    "id": pa.array([1, 2, 3], pa.int32()),
    "unit.price": column(pa.decimal128(8, 2), Decimal("1.25"), Decimal("-3.00")),
    "sold": column(pa.date32(), moment.date(), early.date()),
    "seen": column(pa.timestamp("us"), moment, early),
    "point": types["point"],
    "note": column(pa.binary(), "é".encode(), b"plain"),
})
pa.orc.write_table(orders, "orders 100%.orc", compression="zstd")
pa.parquet.write_table(orders.drop(["point"]), "brotli.parquet", compression="brotli", store_schema=False)

# Arrow writes these exactly, but reads them as nanoseconds, which wrap.
far = column(pa.timestamp("us"), moment, dt.datetime(9999, 12, 31))
ancient = column(pa.list_(pa.timestamp("us", "UTC")), [dt.datetime(1, 1, 1)], [])
pa.orc.write_table(pa.table({"history": ancient, "seen": orders["seen"], "expires": far}), "far.orc", compression="zlib")

# The encodings and the page version that Sheaf does not write, for the fuzzer to damage.
ids = range(1, 61)
pa.parquet.write_table(
    pa.table({
        "id": pa.array(ids, pa.int64()),
        "few": pa.array([i % 7 or None for i in ids], pa.int16()),
        "town": [f"town {i % 5}" for i in ids],
        "note": [f"a note {i}" for i in ids],
        "flag": [i % 2 == 0 for i in ids],
        "ratio": [i / 8 for i in ids],
        "price": pa.array([Decimal(i) for i in ids], pa.decimal128(9, 2)),
        "wide": pa.array([Decimal(i) for i in ids], pa.decimal128(30, 4)),
        "sold": [moment.date() + dt.timedelta(i) for i in ids],
        "seen": [moment + dt.timedelta(hours=i) for i in ids],
        "point": pa.array([{"x": i, "tags": ["a"] * (i % 3)} for i in ids], point),
    }),
    "encodings.parquet", compression="none", store_schema=False, data_page_version="2.0", write_page_index=True,
    data_page_size=1, write_batch_size=25, use_deprecated_int96_timestamps=True, use_dictionary=["sold"],
    column_encoding={
        "id": "DELTA_BINARY_PACKED", "few": "DELTA_BINARY_PACKED", "town": "DELTA_LENGTH_BYTE_ARRAY",
        "note": "DELTA_BYTE_ARRAY", "flag": "RLE", "ratio": "BYTE_STREAM_SPLIT", "price": "BYTE_STREAM_SPLIT",
        "wide": "DELTA_BYTE_ARRAY", "point.x": "DELTA_BINARY_PACKED", "point.tags.list.element": "DELTA_BYTE_ARRAY",
    })

pa.parquet.write_table(
    unusual.select(["id", "cut", "cut_list"]).append_column("cut_ids", broken),
    "not_utf8.parquet", store_schema=False, use_dictionary=["cut_ids"])

# Polars 1.44 states 1 and 2 as the bounds of "ratio", and 3 and 9 as those of "amount".
polars.DataFrame({
    "ratio": [1.0] * 500 + [float("nan"), -5.0, 900.0] + [2.0] * 500,
    "amount": polars.Series([5] * 500 + [-7, 5, 3] + [3] * 250 + [9] * 250).cast(polars.Decimal(30, 2)),
}).write_parquet("polars.parquet", data_page_size=1024)
