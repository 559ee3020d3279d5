/** Internal: queries that run by the clock. */
@NullMarked
package dev.sheaf.engine.recurring;

import org.jspecify.annotations.NullMarked;
