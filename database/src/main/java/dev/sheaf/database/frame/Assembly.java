package dev.sheaf.database.frame;

import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.Binder;
import java.util.function.Function;

/** What a step of a {@link Frame} builds with: the tables and functions, and the plans of the frames that it reads. */
public record Assembly(Binder binder, Function<Frame, PlanBuilder> plans) {
    public PlanBuilder plan(Frame frame) {
        return plans.apply(frame);
    }

    public Function<RowScope, Expr> value(Term term) {
        return row -> term.bind(new TermScope(this, row));
    }
}
