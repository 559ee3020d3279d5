/** Internal: statement dispatch, behind both the Java API and the JDBC driver. */
@NullMarked
package dev.sheaf.database;

import org.jspecify.annotations.NullMarked;
