/** Internal: the functions that search, test, build and change JSON. */
@NullMarked
package dev.sheaf.exec.function.scalar.json;

import org.jspecify.annotations.NullMarked;
