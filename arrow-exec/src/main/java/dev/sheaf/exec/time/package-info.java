/** Internal: the calendar, its units and time zones. */
@NullMarked
package dev.sheaf.exec.time;

import org.jspecify.annotations.NullMarked;
