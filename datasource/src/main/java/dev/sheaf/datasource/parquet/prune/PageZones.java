package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.StatisticsReader;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.RowRanges;
import dev.sheaf.storage.FileInput;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * A row group cut wherever a page of one of some fields starts, so that each zone lies within one page of each.
 *
 * <p>If pages of {@code a} start at rows 0 and 100, and those of {@code b} at 0, 60 and 120, the zones start at 0, 60, 100
 * and 120. A field without an index has the row group's bounds in all of them.
 */
public final class PageZones implements RowRanges {
    /** A page: one past its last row, and its bounds in the table's type. */
    private record Page(long end, Bounds bounds) {}

    private final RowGroups groups;
    private final int rowGroup;
    private final Map<Integer, List<Page>> pagesByField = new LinkedHashMap<>();
    private final long[] ends;

    /** Reads the page indexes of {@code fields}. */
    public PageZones(RowGroups groups, int rowGroup, BitSet fields, FileInput input) {
        this.groups = groups;
        this.rowGroup = rowGroup;
        fields.stream().forEach(field -> addPages(field, input));
        ends = LongStream.concat(
                        LongStream.of(groups.get(rowGroup).rowCount()),
                        pagesByField.values().stream().flatMap(List::stream).mapToLong(Page::end))
                .sorted()
                .distinct()
                .toArray();
    }

    public static boolean hasIndex(TableRowGroup group, int field) {
        ColumnChunk chunk = group.chunk(field);
        return chunk != null && chunk.isSetColumn_index_offset() && chunk.isSetOffset_index_offset();
    }

    private void addPages(int field, FileInput input) {
        TableRowGroup group = groups.get(rowGroup);
        LeafColumn column = group.file().column(field);
        if (column == null) {
            return;
        }
        Footer footer = group.file().footer();
        ColumnChunk chunk = footer.chunk(group.index(), column);
        OffsetIndex offsets = Indexes.offsetIndex(input, chunk, group.rowCount());
        ColumnIndex index = offsets == null ? null : Indexes.columnIndex(input, chunk, offsets.getPage_locationsSize());
        if (offsets == null || index == null) {
            return;
        }
        long[] edges = LongStream.concat(
                        offsets.getPage_locations().stream().mapToLong(PageLocation::getFirst_row_index),
                        LongStream.of(group.rowCount()))
                .toArray();
        StatisticsReader reader = footer.statisticsReader(column);
        var stored = new Bounds[edges.length - 1];
        Arrays.setAll(stored, page -> reader.ofPage(index, page, edges[page + 1] - edges[page]));
        Bounds[] widened = ExprBounds.cast(stored, column.type(), groups.type(field));
        pagesByField.put(
                field,
                IntStream.range(0, widened.length)
                        .mapToObj(page -> new Page(edges[page + 1], widened[page]))
                        .toList());
    }

    @Override
    public long end(int zone) {
        return ends[zone];
    }

    @Override
    public int count() {
        return ends.length;
    }

    @Override
    public Bounds[] bounds(int field) {
        List<Page> pages = pagesByField.get(field);
        if (pages == null) {
            pages = List.of(new Page(ends[ends.length - 1], groups.bounds(field)[rowGroup]));
        }
        var bounds = new Bounds[ends.length];
        int page = 0;
        for (int zone = 0; zone < bounds.length; zone++) {
            page += ends[zone] > pages.get(page).end() ? 1 : 0;
            bounds[zone] = pages.get(page).bounds();
        }
        return bounds;
    }
}
