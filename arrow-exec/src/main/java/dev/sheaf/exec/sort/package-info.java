/** Internal: orders buffered rows. */
@NullMarked
package dev.sheaf.exec.sort;

import org.jspecify.annotations.NullMarked;
