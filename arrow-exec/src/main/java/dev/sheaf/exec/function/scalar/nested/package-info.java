/** Internal: the functions of lists, structs and maps, which work on their encoded elements. */
@NullMarked
package dev.sheaf.exec.function.scalar.nested;

import org.jspecify.annotations.NullMarked;
