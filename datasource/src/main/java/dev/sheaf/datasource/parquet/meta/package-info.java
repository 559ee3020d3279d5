/** Internal: Parquet footers, and the SQL types and values that a file's columns stand for. */
@NullMarked
package dev.sheaf.datasource.parquet.meta;

import org.jspecify.annotations.NullMarked;
