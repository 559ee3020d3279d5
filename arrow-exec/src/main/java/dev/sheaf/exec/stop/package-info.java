/** Internal: lets long work notice that it is no longer wanted. */
@NullMarked
package dev.sheaf.exec.stop;

import org.jspecify.annotations.NullMarked;
