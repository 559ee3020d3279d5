/** Internal: writes batches to a Parquet file, with no Hadoop at run time. */
@NullMarked
package dev.sheaf.datasource.parquet.write;

import org.jspecify.annotations.NullMarked;
