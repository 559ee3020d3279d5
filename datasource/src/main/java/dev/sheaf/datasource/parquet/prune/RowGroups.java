package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.storage.SizedCache;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * The row groups of a table that have rows, in table order, with their footers' bounds in the table's types. Thread-safe.
 *
 * <p>A table's bounds live in a cache, from which they may go at any time. Each scan, and each question of the planner,
 * therefore takes a {@link #view}, which keeps those that it has used.
 */
public final class RowGroups implements Zones {
    /** A view that holds this many bytes takes further columns for unknown. */
    private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /** Identifies a field of a table in the cache, without keeping the table alive. */
    public record Key(Object table, int field) {}

    private final Object table;
    private final TableLayout layout;
    private final List<TableRowGroup> groups;
    private final SizedCache<Key, FieldBounds> cache;
    private final Map<Integer, Bounds[]> held = new ConcurrentHashMap<>();
    private final AtomicLong heldBytes = new AtomicLong();

    public RowGroups(TableLayout layout, SizedCache<Key, FieldBounds> cache) {
        this(new Object(), layout, withRows(layout), cache);
    }

    private RowGroups(
            Object table, TableLayout layout, List<TableRowGroup> groups, SizedCache<Key, FieldBounds> cache) {
        this.table = table;
        this.layout = layout;
        this.groups = groups;
        this.cache = cache;
    }

    private static List<TableRowGroup> withRows(TableLayout layout) {
        return layout.files().stream()
                .flatMap(file -> IntStream.range(0, file.footer().rowGroupCount())
                        .mapToObj(index -> new TableRowGroup(file, index)))
                .filter(group -> group.file().liveRows(group.index()) > 0)
                .toList();
    }

    /** The same row groups, holding no bounds yet. */
    public RowGroups view() {
        return new RowGroups(table, layout, groups, cache);
    }

    public TableRowGroup get(int zone) {
        return groups.get(zone);
    }

    DataType type(int field) {
        return layout.fields().get(field).type();
    }

    @Override
    public int count() {
        return groups.size();
    }

    @Override
    public Bounds[] bounds(int field) {
        return held.computeIfAbsent(field, _ -> {
            if (heldBytes.get() > MAX_HELD_BYTES) {
                return Collections.nCopies(count(), Bounds.UNKNOWN).toArray(Bounds[]::new);
            }
            FieldBounds found = find(field);
            heldBytes.addAndGet(found.heapBytes());
            return found.bounds();
        });
    }

    private FieldBounds find(int field) {
        return cache.get(new Key(table, field), _ -> FieldBounds.gather(layout, field));
    }

    /** What the footers alone make certain of a field. */
    public ExactSummary summary(int field) {
        return find(field).summary();
    }
}
