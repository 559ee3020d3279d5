package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.exec.type.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * What can be trusted of one column's statistics in one row group.
 *
 * @param min the least value itself, where the statistics give more than a bound; likewise {@code max}
 * @param nullCount negative if unknown
 */
public record ChunkStatistics(
        Bounds bounds, @Nullable Scalar min, @Nullable Scalar max, long nullCount) {}
