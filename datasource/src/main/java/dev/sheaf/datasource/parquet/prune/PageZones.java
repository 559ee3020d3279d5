package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.StatisticsReader;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.datasource.storage.FileInput;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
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
public final class PageZones implements Zones {
    private record Pages(long[] starts, Bounds[] bounds) {}

    private final RowGroups groups;
    private final int rowGroup;
    private final Map<Integer, Pages> pagesByField = new LinkedHashMap<>();
    private final long[] starts;

    /** Reads the page indexes of {@code fields}. */
    public PageZones(RowGroups groups, int rowGroup, BitSet fields, FileInput input) {
        this.groups = groups;
        this.rowGroup = rowGroup;
        fields.stream().forEach(field -> addPages(field, input));
        starts = LongStream.concat(
                        LongStream.of(0),
                        pagesByField.values().stream().flatMapToLong(pages -> Arrays.stream(pages.starts())))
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
        long[] firstRows = offsets.getPage_locations().stream()
                .mapToLong(PageLocation::getFirst_row_index)
                .toArray();
        var reader = new StatisticsReader(footer.metadata(), column);
        var bounds = new Bounds[firstRows.length];
        Arrays.setAll(bounds, page -> reader.ofPage(index, page, end(firstRows, page) - firstRows[page]));
        pagesByField.put(field, new Pages(firstRows, ExprBounds.cast(bounds, column.type(), groups.type(field))));
    }

    /** One past the zone's last row, counted within the row group. */
    public long end(int zone) {
        return end(starts, zone);
    }

    private long end(long[] firstRows, int index) {
        return index + 1 < firstRows.length
                ? firstRows[index + 1]
                : groups.get(rowGroup).rowCount();
    }

    @Override
    public int count() {
        return starts.length;
    }

    @Override
    public Bounds[] bounds(int field) {
        var bounds = new Bounds[starts.length];
        Pages pages = pagesByField.get(field);
        if (pages == null) {
            Arrays.fill(bounds, groups.bounds(field)[rowGroup]);
            return bounds;
        }
        int page = 0;
        for (int zone = 0; zone < bounds.length; zone++) {
            page += starts[zone] == end(pages.starts(), page) ? 1 : 0;
            bounds[zone] = pages.bounds()[page];
        }
        return bounds;
    }
}
