package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One aggregate of an operator. Its arguments are computed only for the rows that pass its filter. */
public record AggregateSpec(
        AggregateFunction function,
        CallSite site,
        List<BoundExpr> arguments,
        @Nullable BoundExpr filter) {
    static boolean ignoreOrder(List<AggregateSpec> aggregates) {
        return aggregates.stream().noneMatch(aggregate -> aggregate.function.dependsOnOrder());
    }

    public DataType type() {
        return site.result();
    }

    boolean isVolatile() {
        return (filter != null && filter.isVolatile()) || arguments.stream().anyMatch(BoundExpr::isVolatile);
    }

    @Override
    public String toString() {
        return function.name()
                + arguments.stream().map(BoundExpr::toString).collect(Collectors.joining(", ", "(", ")"))
                + (filter == null ? "" : " FILTER " + filter);
    }
}
