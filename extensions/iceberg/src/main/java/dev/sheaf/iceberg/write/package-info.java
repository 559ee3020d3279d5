/** Internal: writes the data files and delete files of an Iceberg table. */
@NullMarked
package dev.sheaf.iceberg.write;

import org.jspecify.annotations.NullMarked;
