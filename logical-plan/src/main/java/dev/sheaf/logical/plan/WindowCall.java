package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Defines {@code column} from the rows of each row's window partition.
 *
 * @param filter TRUE unless the function is an aggregate, whose arguments are computed only where it holds
 */
public record WindowCall(Column column, WindowFunction function, List<Expr> arguments, Expr filter, WindowFrame frame) {

    public WindowCall(Column column, Ranking ranking) {
        this(column, ranking, List.of(), Exprs.TRUE, WindowFrame.DEFAULT);
    }

    public CallSite site() {
        return Exprs.site(arguments, column.type());
    }

    /** The same call, as the definition of another column. */
    public WindowCall defining(Column other) {
        return new WindowCall(other, function, arguments, filter, frame);
    }

    public WindowCall with(List<Expr> newArguments, Expr newFilter) {
        return new WindowCall(column, function, newArguments, newFilter, frame);
    }

    public WindowCall mapExpressions(UnaryOperator<Expr> mapper) {
        return with(Rewrites.map(arguments, mapper), mapper.apply(filter));
    }
}
