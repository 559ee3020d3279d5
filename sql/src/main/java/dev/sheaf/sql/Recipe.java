package dev.sheaf.sql;

import dev.sheaf.logical.builder.PlanBuilder;
import java.util.function.Function;

/** A query that is not text. Like a statement, it is bound anew for each execution. */
@FunctionalInterface
public interface Recipe extends Function<Binder, PlanBuilder> {
    /** Only {@link Binder#build} calls this. */
    @Override
    PlanBuilder apply(Binder binder);
}
