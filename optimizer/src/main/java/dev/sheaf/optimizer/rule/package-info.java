/** Internal: the rewrite rules, each a class named as an action with one {@code apply} method. */
@NullMarked
package dev.sheaf.optimizer.rule;

import org.jspecify.annotations.NullMarked;
