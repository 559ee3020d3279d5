/** Internal: the loops and helpers that casts and scalar functions share. */
@NullMarked
package dev.sheaf.exec.function.kernel;

import org.jspecify.annotations.NullMarked;
