package dev.sheaf.sql;

import dev.sheaf.logical.builder.PlanBuilder;

/** A query that is not text. Like a statement, it is bound anew for each execution. */
@FunctionalInterface
public interface Recipe {
    /** Only {@link Binder#build} calls this. */
    PlanBuilder follow(Binder binder);
}
