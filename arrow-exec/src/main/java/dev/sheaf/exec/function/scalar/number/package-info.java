/** Internal: arithmetic and mathematical functions. */
@NullMarked
package dev.sheaf.exec.function.scalar.number;

import org.jspecify.annotations.NullMarked;
