/** Internal: CSV files as tables, and their scan. */
@NullMarked
package dev.sheaf.datasource.csv;

import org.jspecify.annotations.NullMarked;
