/** Internal: turns the pages of a Parquet column chunk into vectors, for only the rows that are asked for. */
@NullMarked
package dev.sheaf.datasource.parquet.decode;

import org.jspecify.annotations.NullMarked;
