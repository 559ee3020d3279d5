/** Internal: column chunks as the column cache and tables in memory hold them. */
@NullMarked
package dev.sheaf.datasource.held;

import org.jspecify.annotations.NullMarked;
