/** Internal: finding files and reading byte ranges of them, whatever their format. */
@NullMarked
package dev.sheaf.storage;

import org.jspecify.annotations.NullMarked;
