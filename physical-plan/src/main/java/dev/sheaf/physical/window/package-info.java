/** Internal: window functions and their frames, computed over sorted partitions. */
@NullMarked
package dev.sheaf.physical.window;

import org.jspecify.annotations.NullMarked;
