/** Internal: the Arrow IPC file and stream formats, and so Feather version 2. */
@NullMarked
package dev.sheaf.datasource.ipc;

import org.jspecify.annotations.NullMarked;
