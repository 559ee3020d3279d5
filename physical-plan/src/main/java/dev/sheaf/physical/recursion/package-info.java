/** Internal: recursive queries, which run a plan of their own once for each iteration. */
@NullMarked
package dev.sheaf.physical.recursion;

import org.jspecify.annotations.NullMarked;
