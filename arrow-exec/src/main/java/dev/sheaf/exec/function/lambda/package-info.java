/** Internal: the functions that run a lambda over the elements of lists. */
@NullMarked
package dev.sheaf.exec.function.lambda;

import org.jspecify.annotations.NullMarked;
