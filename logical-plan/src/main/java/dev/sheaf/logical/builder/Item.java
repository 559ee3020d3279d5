package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An expression that becomes an output.
 *
 * @param name the output's name, or null for {@code label}. A bare column without a name stays the output that it was.
 * @param value is asked once for each place in which the expression stands
 */
public record Item(@Nullable String name, String label, Function<RowScope, Expr> value) {
    static Item of(NamedColumn kept) {
        return new Item(null, kept.name(), _ -> kept.column().ref());
    }

    /** Adds {@code bound}, which stands for this item over {@code inputs}, to a projection. */
    NamedColumn addTo(Projection projection, Expr bound, Map<Column, NamedColumn> inputs) {
        Column column = projection.add(Objects.requireNonNullElse(name, label), bound);
        NamedColumn source = bound instanceof Expr.ColumnRef(Column read) ? inputs.get(read) : null;
        return name == null && source != null
                ? source.in(column)
                : NamedColumn.of(Objects.requireNonNullElse(name, label), column);
    }
}
