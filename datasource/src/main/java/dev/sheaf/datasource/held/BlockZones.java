package dev.sheaf.datasource.held;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.RowRanges;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A row group cut into the blocks of its chunks' zone maps. */
public final class BlockZones implements RowRanges {
    private final long rows;
    private final IntFunction<@Nullable HeldChunk> chunks;

    /** @param chunks gives a field's chunk, or null if it is not held */
    public BlockZones(long rows, IntFunction<@Nullable HeldChunk> chunks) {
        this.rows = rows;
        this.chunks = chunks;
    }

    /** Whether the blocks say more of any of these fields than the whole row group does. */
    public boolean tellApart(BitSet fields) {
        return fields.stream()
                .mapToObj(chunks)
                .anyMatch(chunk -> chunk != null && !chunk.zones().blocks().isEmpty());
    }

    @Override
    public int count() {
        return (int) Math.ceilDiv(rows, ZoneMap.BLOCK_ROWS);
    }

    @Override
    public long end(int zone) {
        return Math.min((zone + 1L) * ZoneMap.BLOCK_ROWS, rows);
    }

    @Override
    public Bounds[] bounds(int field) {
        HeldChunk chunk = chunks.apply(field);
        List<Bounds> blocks = chunk == null ? List.of() : chunk.zones().blocks();
        Bounds whole = chunk == null ? Bounds.UNKNOWN : chunk.zones().whole();
        return (blocks.isEmpty() ? Collections.nCopies(count(), whole) : blocks).toArray(Bounds[]::new);
    }
}
