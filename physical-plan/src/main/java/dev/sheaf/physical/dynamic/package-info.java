/** Internal: dynamic filters, the bounds that an operator tightens and a scan consults. */
@NullMarked
package dev.sheaf.physical.dynamic;

import org.jspecify.annotations.NullMarked;
