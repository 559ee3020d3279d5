/** Internal: queries that run by the clock. */
@NullMarked
package dev.sheaf.streams.recurring;

import org.jspecify.annotations.NullMarked;
