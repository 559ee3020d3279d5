/** Internal: finds a function by its name and its arguments. */
@NullMarked
package dev.sheaf.exec.function.registry;

import org.jspecify.annotations.NullMarked;
