package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One function of a {@link WindowExec}. Its arguments and its filter are bare columns or constants. */
public record WindowSpec(
        WindowFunction function,
        CallSite site,
        List<BoundExpr> arguments,
        @Nullable BoundExpr filter,
        WindowFrame frame) {

    public DataType type() {
        return site.result();
    }

    @Override
    public String toString() {
        return function
                + (function instanceof Ranking
                        ? ""
                        : arguments.stream().map(BoundExpr::toString).collect(Collectors.joining(", ", "(", ")")))
                + (filter == null ? "" : " FILTER " + filter)
                + (frame.equals(WindowFrame.DEFAULT) ? "" : " " + frame);
    }
}
