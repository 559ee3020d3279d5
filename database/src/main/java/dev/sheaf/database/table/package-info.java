/** Internal: the application's own data and custom tables, as tables of the catalog. */
@NullMarked
package dev.sheaf.database.table;

import org.jspecify.annotations.NullMarked;
