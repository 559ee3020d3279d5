/** Internal: measures Sheaf beside DuckDB. */
@NullMarked
package dev.sheaf.benchmarks.comparison;

import org.jspecify.annotations.NullMarked;
