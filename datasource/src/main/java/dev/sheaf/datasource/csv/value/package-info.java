/** Internal: numbers and dates as people spell them, read straight from bytes. */
@NullMarked
package dev.sheaf.datasource.csv.value;

import org.jspecify.annotations.NullMarked;
