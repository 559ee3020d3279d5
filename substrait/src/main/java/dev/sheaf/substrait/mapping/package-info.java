/** Internal: how Sheaf's types, values and functions correspond to Substrait's, in both directions. */
@NullMarked
package dev.sheaf.substrait.mapping;

import org.jspecify.annotations.NullMarked;
