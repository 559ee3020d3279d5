/** Internal: finding out how a CSV file is written, and what its columns hold. */
@NullMarked
package dev.sheaf.datasource.csv.detect;

import org.jspecify.annotations.NullMarked;
