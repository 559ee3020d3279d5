/** Internal: tables whose rows are held in memory. */
@NullMarked
package dev.sheaf.datasource.memory;

import org.jspecify.annotations.NullMarked;
