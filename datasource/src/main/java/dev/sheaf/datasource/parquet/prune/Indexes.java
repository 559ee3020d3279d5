package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Thrift;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;

/**
 * Reads the structures that describe a chunk from outside it. They only save work, so one that is absent or malformed is
 * null, and the scan does without it.
 */
public final class Indexes {
    @FunctionalInterface
    interface Parser<T> {
        T parse(InputStream bytes) throws IOException;
    }

    private Indexes() {}

    /** Its pages start at row 0, ascend, and each have a row. */
    public static @Nullable OffsetIndex offsetIndex(FileInput input, ColumnChunk chunk, long rowCount) {
        OffsetIndex index = read(
                input, chunk.getOffset_index_offset(), chunk.getOffset_index_length(), parserOf(new OffsetIndex()));
        if (index == null || index.getPage_locations().isEmpty()) {
            return null;
        }
        long previous = -1;
        for (PageLocation page : index.getPage_locations()) {
            long first = page.getFirst_row_index();
            if (previous < 0 ? first != 0 : first <= previous) {
                return null;
            }
            previous = first;
        }
        return previous < rowCount ? index : null;
    }

    /** Each of its lists has one entry for each page. */
    static @Nullable ColumnIndex columnIndex(FileInput input, ColumnChunk chunk, int pages) {
        ColumnIndex index = read(
                input, chunk.getColumn_index_offset(), chunk.getColumn_index_length(), parserOf(new ColumnIndex()));
        boolean isWhole = index != null
                && index.getNull_pagesSize() == pages
                && index.getMin_valuesSize() == pages
                && index.getMax_valuesSize() == pages
                && (!index.isSetNull_counts() || index.getNull_countsSize() == pages)
                && (!index.isSetNan_counts() || index.getNan_countsSize() == pages);
        return isWhole ? index : null;
    }

    private static <T extends TBase<?, ?>> Parser<T> parserOf(T empty) {
        return bytes -> Thrift.read(empty, bytes, bytes.available());
    }

    static <T> @Nullable T read(FileInput input, long offset, int length, Parser<T> parser) {
        if (offset <= 0 || length <= 0 || length > Math.min(input.file().size() - offset, MetadataSize.MAX_BYTES)) {
            return null;
        }
        byte[] bytes = input.read(offset, length);
        try {
            return parser.parse(new ByteArrayInputStream(bytes));
        } catch (IOException | RuntimeException _) {
            return null;
        }
    }
}
