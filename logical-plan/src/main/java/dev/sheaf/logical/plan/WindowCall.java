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

    /** Whether, in a window without sort keys, its results depend on the order in which the rows come. */
    public boolean dependsOnPeerOrder() {
        boolean countsRows = frame.unit() == WindowFrame.Unit.ROWS;
        boolean countsPeers = frame.exclusion() == WindowFrame.Exclusion.GROUP
                || frame.exclusion() == WindowFrame.Exclusion.TIES
                || (!countsRows && (missesOwnGroup(frame.start(), false) || missesOwnGroup(frame.end(), true)));
        return switch (function) {
            case Ranking ranking -> ranking == Ranking.ROW_NUMBER;
            case WindowFunction.Ntile _, WindowFunction.Shift _ -> true;
            case WindowFunction.Pick _ -> !countsPeers;
            case WindowFunction.Aggregation aggregation ->
                !countsPeers && (countsRows || aggregation.function().dependsOnOrder());
        };
    }

    private static boolean missesOwnGroup(WindowFrame.Bound bound, boolean isEnd) {
        return bound instanceof WindowFrame.Offset offset
                && offset.preceding() == isEnd
                && offset.distance().low() > 0;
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
