/** Internal: the tables and views of a session. */
@NullMarked
package dev.sheaf.engine.catalog;

import org.jspecify.annotations.NullMarked;
