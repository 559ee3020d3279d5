/** Internal: chooses the order of joins by estimated cost. */
@NullMarked
package dev.sheaf.optimizer.joinorder;

import org.jspecify.annotations.NullMarked;
