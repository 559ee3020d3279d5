package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one leaf of one row group, a page at a time. Pages use a dictionary if that makes the first one with values
 * smaller, and until the dictionary is full. The writers of different leaves can work at the same time.
 */
final class ChunkWriter {
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;

    private final ColumnDescriptor leaf;
    private final PrimitiveType type;
    private final ColumnChunkPageWriteStore store;
    private final PageWriter pages;
    private final int pageBytes;
    private final @Nullable BloomFilter bloomFilter;
    private final MemoryReservation dictionaryMemory;
    private @Nullable GroupTable dictionary;

    /** How many entries of the dictionary the pages so far use. */
    private int usedEntries;

    ChunkWriter(
            ColumnDescriptor leaf, ColumnChunkPageWriteStore store, WriteOptions options, MemoryReservation memory) {
        this.leaf = leaf;
        this.type = leaf.getPrimitiveType();
        this.store = store;
        this.pages = store.getPageWriter(leaf);
        this.pageBytes = options.pageBytes();
        this.bloomFilter =
                leaf.getPath().length == 1 && options.bloomFilterColumns().contains(type.getName())
                        ? newBloomFilter(options.rowGroupRows())
                        : null;
        this.dictionaryMemory = memory.child();
        // As integers and bytes, since a dictionary must keep the sign of a zero.
        this.dictionary = switch (type.getPrimitiveTypeName()) {
            case BOOLEAN, FIXED_LEN_BYTE_ARRAY, INT96 -> null;
            case BINARY -> new GroupTable(List.of(DataType.BLOB), dictionaryMemory);
            case INT32, INT64, FLOAT, DOUBLE -> new GroupTable(List.of(DataType.BIGINT), dictionaryMemory);
        };
    }

    private static BloomFilter newBloomFilter(long rows) {
        int bits = BlockSplitBloomFilter.optimalNumOfBits(rows, BlockSplitBloomFilter.DEFAULT_FPP);
        return new BlockSplitBloomFilter(bits / Byte.SIZE, MAX_DICTIONARY_BYTES);
    }

    /** Makes pages of all the entries: one, unless their values are too large for that. */
    void write(LeafEntries entries) throws IOException {
        FlatVector values = entries.column().physical(entries.values(), entries.valueCount());
        var all = new PlainValues(type, values, 0, entries.valueCount());
        if (all.size() <= pageBytes) {
            writePage(entries, 0, entries.count(), all);
            return;
        }
        int firstEntry = 0;
        int firstValue = 0;
        int value = 0;
        long bytes = 0;
        for (int entry = 0; entry < entries.count(); entry++) {
            if (bytes >= pageBytes && entries.repetitions()[entry] == 0) {
                writePage(entries, firstEntry, entry, new PlainValues(type, values, firstValue, value));
                firstEntry = entry;
                firstValue = value;
                bytes = 0;
            }
            if (entries.hasValue(entry)) {
                bytes += new PlainValues(type, values, value, ++value).size();
            }
        }
        writePage(entries, firstEntry, entries.count(), new PlainValues(type, values, firstValue, value));
    }

    private void writePage(LeafEntries entries, int from, int to, PlainValues values) throws IOException {
        Statistics<?> statistics = Statistics.createStats(type);
        statistics.incrementNumNulls(to - from - values.count());
        BytesInput ids = dictionary == null || values.count() + usedEntries == 0
                ? null
                : tryDictionary(dictionary, values, statistics);
        if (ids == null) {
            values.addTo(statistics);
        }
        if (bloomFilter != null) {
            values.addTo(bloomFilter);
        }
        pages.writePage(
                BytesInput.concat(
                        RunEncoder.levels(entries.repetitions(), from, to, leaf.getMaxRepetitionLevel()),
                        RunEncoder.levels(entries.definitions(), from, to, leaf.getMaxDefinitionLevel()),
                        ids == null ? values.encode() : ids),
                to - from,
                countRows(entries.repetitions(), from, to),
                statistics,
                SizeStatistics.noopBuilder(type, leaf.getMaxRepetitionLevel(), leaf.getMaxDefinitionLevel())
                        .build(),
                GeospatialStatistics.noopBuilder().build(),
                Encoding.RLE,
                Encoding.RLE,
                ids == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY);
    }

    private static int countRows(byte[] repetitions, int from, int to) {
        int rows = 0;
        for (int i = from; i < to; i++) {
            rows += repetitions[i] == 0 ? 1 : 0;
        }
        return rows;
    }

    /** The values as ids, which it adds to the statistics. Null if the dictionary ends here instead. */
    private @Nullable BytesInput tryDictionary(GroupTable table, PlainValues values, Statistics<?> statistics)
            throws IOException {
        int[] ids = number(table, values);
        PlainValues distinct = firstEntries(table, table.size());
        BytesInput encoded = RunEncoder.ids(ids, table.size() - 1);
        long size = distinct.size();
        if (size > MAX_DICTIONARY_BYTES || (usedEntries == 0 && size + encoded.size() >= values.size())) {
            endDictionary();
            return null;
        }
        usedEntries = table.size();
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
            var used = new BitSet(usedEntries);
            for (int id : ids) {
                used.set(id);
            }
            distinct.addTo(statistics, used);
        } else {
            values.addTo(statistics);
        }
        return encoded;
    }

    private static int[] number(GroupTable table, PlainValues values) {
        var ids = new int[values.count()];
        var slice = new int[Batch.CAPACITY];
        new RowBuffer(new FlatVector[] {values.vector()}, values.to())
                .forEachSlice(values.from(), values.to(), (first, columns, rows) -> {
                    table.findOrAdd(columns, rows, slice);
                    System.arraycopy(slice, 0, ids, first - values.from(), rows.count());
                });
        return ids;
    }

    private PlainValues firstEntries(GroupTable table, int count) {
        return new PlainValues(type, table.keys().column(0), 0, count);
    }

    private void endDictionary() throws IOException {
        if (dictionary != null && usedEntries > 0) {
            pages.writeDictionaryPage(
                    new DictionaryPage(firstEntries(dictionary, usedEntries).encode(), usedEntries, Encoding.PLAIN));
        }
        dictionary = null;
        dictionaryMemory.close();
    }

    /** The memory of the pages so far, which nobody has reserved. */
    long allocatedBytes() {
        return pages.allocatedSize() + (bloomFilter == null ? 0 : bloomFilter.getBitsetSize());
    }

    void finish() throws IOException {
        endDictionary();
        if (bloomFilter != null) {
            store.getBloomFilterWriter(leaf).writeBloomFilter(bloomFilter);
        }
    }
}
