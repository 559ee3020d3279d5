/** Iceberg's JDBC and REST catalogs, attached to a database. */
@NullMarked
package dev.sheaf.iceberg.attach;

import org.jspecify.annotations.NullMarked;
