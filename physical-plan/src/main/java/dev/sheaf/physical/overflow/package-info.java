/** Internal: what the operators that spill have in common. {@code docs/guide/memory.md} tells when and how they do. */
@NullMarked
package dev.sheaf.physical.overflow;

import org.jspecify.annotations.NullMarked;
