package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.FileInput;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;

/** One row group as a zone that answers lookups from its bloom filters. It reads nothing until one is asked for. */
public final class BloomZone implements Zones {
    /** Beyond this many reads, decoding the column is no dearer, and a false positive is likely anyway. */
    public static final int MAX_LOOKUPS = 256;

    private final RowGroups groups;
    private final int zone;
    private final Supplier<FileInput> input;
    private final Map<Integer, Optional<ChunkBloomFilter>> filters = new HashMap<>();
    private final BitSet lookedUp = new BitSet();
    private int lookupsLeft;

    public BloomZone(RowGroups groups, int zone, Supplier<FileInput> input, int mostLookups) {
        this.groups = groups;
        this.zone = zone;
        this.input = input;
        lookupsLeft = mostLookups;
    }

    /** It rules nothing out, and only notes what is {@link #lookedUp}. */
    public static BloomZone withoutReading(RowGroups groups, int zone) {
        return new BloomZone(
                groups,
                zone,
                () -> {
                    throw new IllegalStateException("It makes no lookups");
                },
                0);
    }

    /** The fields whose bloom filters were wanted so far. */
    public BitSet lookedUp() {
        return lookedUp;
    }

    public static boolean hasFilter(TableRowGroup group, int field) {
        ColumnChunk chunk = group.chunk(field);
        return chunk != null && chunk.isSetMeta_data() && chunk.getMeta_data().isSetBloom_filter_offset();
    }

    @Override
    public int count() {
        return 1;
    }

    @Override
    public Bounds[] bounds(int field) {
        return new Bounds[] {groups.bounds(field)[zone]};
    }

    @Override
    public boolean mayContain(int only, int field, Scalar value) {
        TableRowGroup group = groups.get(zone);
        LeafColumn column = group.file().column(field);
        // A table whose type has fewer places than the file's rounds, so many stored values equal one of its own.
        if (column == null
                || !hasFilter(group, field)
                || groups.type(field).scale() < column.type().scale()) {
            return true;
        }
        lookedUp.set(field);
        if (--lookupsLeft < 0) {
            return true;
        }
        List<byte[]> encodings = StoredValues.encodings(value, column);
        if (encodings == null) {
            return true;
        }
        ColumnChunk chunk = group.file().footer().chunk(group.index(), column);
        return filters.computeIfAbsent(
                        field, _ -> Optional.ofNullable(ChunkBloomFilter.open(input.get(), chunk.getMeta_data())))
                .map(filter -> encodings.stream().anyMatch(filter::mayContain))
                .orElse(true);
    }
}
