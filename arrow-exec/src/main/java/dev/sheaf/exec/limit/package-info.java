/** Internal. The limits that keep a large input from exhausting a stack, the heap or a worker. */
@NullMarked
package dev.sheaf.exec.limit;

import org.jspecify.annotations.NullMarked;
