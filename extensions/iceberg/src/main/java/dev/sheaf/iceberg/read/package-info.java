/** Internal: Iceberg snapshots as tables that the Parquet scan reads. */
@NullMarked
package dev.sheaf.iceberg.read;

import org.jspecify.annotations.NullMarked;
