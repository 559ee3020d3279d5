/** Internal: Iceberg tables, and the database folder that is made of them. */
@NullMarked
package dev.sheaf.iceberg;

import org.jspecify.annotations.NullMarked;
