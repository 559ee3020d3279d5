/** The JDBC driver for {@code jdbc:sheaf:}. Applications reach it through {@code java.sql} alone. */
@NullMarked
package dev.sheaf.jdbc;

import org.jspecify.annotations.NullMarked;
