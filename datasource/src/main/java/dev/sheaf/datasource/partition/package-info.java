/** Internal: columns that come from the paths of a table's files, and pruning by them. */
@NullMarked
package dev.sheaf.datasource.partition;

import org.jspecify.annotations.NullMarked;
