/** Internal: the database folder, whose catalog is a SQLite file. */
@NullMarked
package dev.sheaf.iceberg.folder;

import org.jspecify.annotations.NullMarked;
