/** Internal: the limits that keep a large input from exhausting a stack or the heap. */
@NullMarked
package dev.sheaf.exec.limit;

import org.jspecify.annotations.NullMarked;
