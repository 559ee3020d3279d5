/** Internal: a database's schemas and their entries, and the transactions that change them. */
@NullMarked
package dev.sheaf.catalog;

import org.jspecify.annotations.NullMarked;
