/** Internal: Arrow's buffer layouts over plain memory, which need none of Arrow's classes. */
@NullMarked
package dev.sheaf.exec.column;

import org.jspecify.annotations.NullMarked;
