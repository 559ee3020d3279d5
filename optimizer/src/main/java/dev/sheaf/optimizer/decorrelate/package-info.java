/** Internal: turns subqueries into dependent joins, and those into ordinary joins. */
@NullMarked
package dev.sheaf.optimizer.decorrelate;

import org.jspecify.annotations.NullMarked;
