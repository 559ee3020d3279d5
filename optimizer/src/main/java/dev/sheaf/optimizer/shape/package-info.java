/** Internal: how nodes will run, which both the sharing search and the physical planner need to know. */
@NullMarked
package dev.sheaf.optimizer.shape;

import org.jspecify.annotations.NullMarked;
