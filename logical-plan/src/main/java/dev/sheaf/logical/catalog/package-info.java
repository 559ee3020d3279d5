/** Internal: what front ends and planners know of tables, views and table functions. */
@NullMarked
package dev.sheaf.logical.catalog;

import org.jspecify.annotations.NullMarked;
