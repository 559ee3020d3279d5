/** Internal: one producer, a scan or a shared subplan, fanned out to its readers. */
@NullMarked
package dev.sheaf.physical.spool;

import org.jspecify.annotations.NullMarked;
