/** Internal: the functions of dates, times and intervals. */
@NullMarked
package dev.sheaf.exec.function.scalar.time;

import org.jspecify.annotations.NullMarked;
