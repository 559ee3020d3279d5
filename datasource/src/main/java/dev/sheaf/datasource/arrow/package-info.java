/** Internal: scans whatever comes as {@code ArrowReader}s: files, and the application's tables. */
@NullMarked
package dev.sheaf.datasource.arrow;

import org.jspecify.annotations.NullMarked;
