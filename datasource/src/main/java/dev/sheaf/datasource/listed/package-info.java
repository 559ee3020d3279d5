/** Internal: tables whose Parquet files a log lists, as those of Iceberg and Delta. */
@NullMarked
package dev.sheaf.datasource.listed;

import org.jspecify.annotations.NullMarked;
