/** Internal: how a built-in scalar function is declared. The functions are in the packages below. */
@NullMarked
package dev.sheaf.exec.function.scalar;

import org.jspecify.annotations.NullMarked;
