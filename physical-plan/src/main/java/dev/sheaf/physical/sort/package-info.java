/** Internal: the operators that order rows: sort, top-k and window. */
@NullMarked
package dev.sheaf.physical.sort;

import org.jspecify.annotations.NullMarked;
