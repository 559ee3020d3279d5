/** Internal: what the operators that spill have in common. {@code docs/memory.md} tells when and how they do. */
@NullMarked
package dev.sheaf.physical.overflow;

import org.jspecify.annotations.NullMarked;
