/** Internal: queries that run by the clock. */
@NullMarked
package dev.sheaf.database.recurring;

import org.jspecify.annotations.NullMarked;
