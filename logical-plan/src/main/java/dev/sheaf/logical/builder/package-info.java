/** Internal: builds expressions and nodes from loosely typed parts, adding the casts that they need and refusing what has no meaning. Every front end goes through it, so that all coerce alike. */
@NullMarked
package dev.sheaf.logical.builder;

import org.jspecify.annotations.NullMarked;
