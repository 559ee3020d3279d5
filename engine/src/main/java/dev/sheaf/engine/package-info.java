/** Internal: statement dispatch, behind both the Java API and the JDBC driver. */
@NullMarked
package dev.sheaf.engine;

import org.jspecify.annotations.NullMarked;
