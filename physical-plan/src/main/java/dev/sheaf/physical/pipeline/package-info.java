/** Internal: how a tree of operators is cut into pipelines, and the contracts of their parts. */
@NullMarked
package dev.sheaf.physical.pipeline;

import org.jspecify.annotations.NullMarked;
