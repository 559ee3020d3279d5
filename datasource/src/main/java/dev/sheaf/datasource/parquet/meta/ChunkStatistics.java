package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.prune.Bounds;

/**
 * What can be trusted of one column's statistics in one row group.
 *
 * @param minIsValue whether the first range of the bounds starts at the least value itself, not merely below it
 * @param maxIsValue whether it ends at the greatest value itself
 * @param nullCount negative if unknown
 */
public record ChunkStatistics(Bounds bounds, boolean minIsValue, boolean maxIsValue, long nullCount) {}
