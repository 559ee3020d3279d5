/** Internal: Parquet files as tables, and the scan that reads them. */
@NullMarked
package dev.sheaf.datasource.parquet;

import org.jspecify.annotations.NullMarked;
