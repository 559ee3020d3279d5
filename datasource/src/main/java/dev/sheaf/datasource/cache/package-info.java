/** Internal: the column cache, which keeps decoded chunks of files and lets scans of one table cooperate. */
@NullMarked
package dev.sheaf.datasource.cache;

import org.jspecify.annotations.NullMarked;
