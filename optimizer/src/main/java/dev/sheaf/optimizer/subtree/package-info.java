/** Internal: keeps a plan's list of shared subtrees, and decides which of them stay shared. */
@NullMarked
package dev.sheaf.optimizer.subtree;

import org.jspecify.annotations.NullMarked;
