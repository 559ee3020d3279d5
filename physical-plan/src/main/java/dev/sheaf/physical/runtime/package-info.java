/** Internal: runs a physical plan on a session's workers and hands out its results. */
@NullMarked
package dev.sheaf.physical.runtime;

import org.jspecify.annotations.NullMarked;
