/** Internal: record batches, their columns and selection vectors. */
@NullMarked
package dev.sheaf.exec.vector;

import org.jspecify.annotations.NullMarked;
