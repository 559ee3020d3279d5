/** Internal: what a Parquet file's statistics, bloom filters, dictionaries and page indexes let a scan skip. */
@NullMarked
package dev.sheaf.datasource.parquet.prune;

import org.jspecify.annotations.NullMarked;
