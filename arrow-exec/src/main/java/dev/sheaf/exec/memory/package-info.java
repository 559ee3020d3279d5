/** Internal: the memory budget, which every buffer is charged to before it is allocated. */
@NullMarked
package dev.sheaf.exec.memory;

import org.jspecify.annotations.NullMarked;
