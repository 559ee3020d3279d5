/** Internal: Substrait's messages as bytes and as JSON, and the fields that the generated classes lack. */
@NullMarked
package dev.sheaf.substrait.wire;

import org.jspecify.annotations.NullMarked;
