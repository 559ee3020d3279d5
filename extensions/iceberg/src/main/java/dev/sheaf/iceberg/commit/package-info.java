/** Internal: Iceberg tables that statements change, and their commits, for any catalog. */
@NullMarked
package dev.sheaf.iceberg.commit;

import org.jspecify.annotations.NullMarked;
