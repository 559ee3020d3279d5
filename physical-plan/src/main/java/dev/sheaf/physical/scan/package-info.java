/** Internal: the contract between the engine and a table format, and the filtering that all formats share. */
@NullMarked
package dev.sheaf.physical.scan;

import org.jspecify.annotations.NullMarked;
