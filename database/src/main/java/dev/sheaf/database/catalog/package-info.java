/** Internal: the tables and views of a session. */
@NullMarked
package dev.sheaf.database.catalog;

import org.jspecify.annotations.NullMarked;
