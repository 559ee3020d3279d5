/** Internal: the hash join in all its kinds, and the filters that its build side gives. */
@NullMarked
package dev.sheaf.physical.join;

import org.jspecify.annotations.NullMarked;
