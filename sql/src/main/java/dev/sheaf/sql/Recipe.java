package dev.sheaf.sql;

import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.catalog.Relation;
import java.util.function.Function;

/** A query that is not text. Like a statement, it is bound anew for each execution, and it can be a view. */
@FunctionalInterface
public interface Recipe extends Function<Binder, PlanBuilder>, Relation.Built {
    /** Only {@link Binder#build} calls this. */
    @Override
    PlanBuilder apply(Binder binder);
}
