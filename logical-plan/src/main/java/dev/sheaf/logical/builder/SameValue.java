package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import org.jspecify.annotations.Nullable;

/** An expression as a map key. Equal expressions have the same value, except that two calls of {@code random()} do not. */
public record SameValue(Expr expr) {
    @Override
    @SuppressWarnings("ReferenceEquality") // A volatile expression is the same value only as itself.
    public boolean equals(@Nullable Object object) {
        return object instanceof SameValue other
                && (expr == other.expr || (expr.equals(other.expr) && !Exprs.isVolatile(expr)));
    }

    @Override
    public int hashCode() {
        return expr.hashCode();
    }
}
