package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.prune.RowRanges;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.FileInput;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** Where a row group's chunks, pages and indexes lie in its file. Offsets are cut to the file, and otherwise unchecked. */
public record ChunkRanges(TableRowGroup group) {
    /** One for each leaf of the field, with its dictionary page. */
    public List<ByteRange> chunks(int field) {
        return leaves(field)
                .map(leaf -> group.file().footer().chunk(group.index(), leaf))
                .filter(ColumnChunk::isSetMeta_data)
                .map(ColumnChunk::getMeta_data)
                .map(chunk -> range(Footer.startOf(chunk), chunk.getTotal_compressed_size()))
                .toList();
    }

    private Stream<LeafColumn> leaves(int field) {
        return switch (group.file().stored(field)) {
            case LeafColumn leaf -> Stream.of(leaf);
            case NestedColumn nested ->
                nested.leaves().filter(LeafColumn.class::isInstance).map(LeafColumn.class::cast);
            case null, default -> Stream.empty();
        };
    }

    /** The dictionary page, and the pages that have a row of the {@code wanted} zones. Empty without an offset index. */
    public Optional<List<ByteRange>> pages(int field, RowRanges zones, BitSet wanted, FileInput input) {
        ColumnChunk chunk = group.chunk(field);
        OffsetIndex index =
                chunk == null || !chunk.isSetMeta_data() ? null : Indexes.offsetIndex(input, chunk, group.rowCount());
        if (chunk == null || index == null) {
            return Optional.empty();
        }
        List<PageLocation> pages = index.getPage_locations();
        long start = Footer.startOf(chunk.getMeta_data());
        var ranges = new ArrayList<>(List.of(range(start, pages.getFirst().getOffset() - start)));
        int zone = wanted.nextSetBit(0);
        for (int i = 0; i < pages.size(); i++) {
            PageLocation page = pages.get(i);
            while (zone >= 0 && zones.end(zone) <= page.getFirst_row_index()) {
                zone = wanted.nextSetBit(zone + 1);
            }
            long end = i + 1 < pages.size() ? pages.get(i + 1).getFirst_row_index() : group.rowCount();
            if (zone == 0 || (zone > 0 && zones.end(zone - 1) < end)) {
                append(ranges, range(page.getOffset(), page.getCompressed_page_size()));
            }
        }
        return Optional.of(ranges);
    }

    private static void append(List<ByteRange> ranges, ByteRange page) {
        ByteRange last = ranges.getLast();
        if (last.end() == page.start()) {
            ranges.set(ranges.size() - 1, new ByteRange(last.file(), last.start(), page.end()));
        } else {
            ranges.add(page);
        }
    }

    public Optional<ByteRange> offsetIndex(int field) {
        return chunk(field)
                .filter(ColumnChunk::isSetOffset_index_offset)
                .map(chunk -> range(chunk.getOffset_index_offset(), chunk.getOffset_index_length()));
    }

    public Optional<ByteRange> columnIndex(int field) {
        return chunk(field)
                .filter(ColumnChunk::isSetColumn_index_offset)
                .map(chunk -> range(chunk.getColumn_index_offset(), chunk.getColumn_index_length()));
    }

    /** Older writers do not state its length. */
    public Optional<ByteRange> bloomFilter(int field) {
        return chunk(field)
                .map(ColumnChunk::getMeta_data)
                .filter(ColumnMetaData::isSetBloom_filter_length)
                .map(chunk -> range(chunk.getBloom_filter_offset(), chunk.getBloom_filter_length()));
    }

    private Optional<ColumnChunk> chunk(int field) {
        return Optional.ofNullable(group.chunk(field));
    }

    private ByteRange range(long offset, long length) {
        return ByteRange.within(group.file().footer().file(), offset, length);
    }
}
