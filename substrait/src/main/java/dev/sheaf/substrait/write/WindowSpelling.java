package dev.sheaf.substrait.write;

import static dev.sheaf.substrait.mapping.SheafFunction.Kind.AGGREGATE;
import static dev.sheaf.substrait.mapping.SheafFunction.Kind.WINDOW;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression.WindowFunction.Bound;
import io.substrait.proto.Expression.WindowFunction.BoundsType;
import java.util.List;

/** How a window's function and frame read in Substrait, whose frames have only whole offsets and exclude no rows. */
final class WindowSpelling {
    private WindowSpelling() {}

    static CallSpelling function(WindowCall call) {
        if (!call.filter().equals(Exprs.TRUE)) {
            throw PlanErrors.unwritable("a window function with FILTER");
        }
        List<Expr> arguments = call.arguments();
        return switch (call.function()) {
            case WindowFunction.Shift(boolean _, boolean ignoresNulls) when ignoresNulls -> throw ignoringNulls();
            case WindowFunction.Pick(boolean _, boolean ignoresNulls) when ignoresNulls -> throw ignoringNulls();
            case Ranking ranking -> CallSpelling.of(WINDOW, PlanErrors.nameOf(ranking), arguments);
            case WindowFunction.Ntile _ -> CallSpelling.of(WINDOW, "ntile", arguments);
            case WindowFunction.Shift shift -> CallSpelling.of(WINDOW, shift.backwards() ? "lag" : "lead", arguments);
            case WindowFunction.Pick pick ->
                arguments.getLast().equals(Exprs.bigint(1))
                        ? CallSpelling.of(
                                WINDOW, pick.fromLast() ? "last_value" : "first_value", arguments.subList(0, 1))
                        : CallSpelling.of(WINDOW, "nth_value", arguments);
            case WindowFunction.Aggregation aggregation ->
                CallSpelling.of(AGGREGATE, aggregation.function().name(), arguments);
        };
    }

    private static SheafException ignoringNulls() {
        return PlanErrors.unwritable("a window function with IGNORE NULLS");
    }

    static BoundsType boundsType(WindowFrame frame) {
        if (frame.unit() == WindowFrame.Unit.GROUPS || frame.exclusion() != WindowFrame.Exclusion.NO_OTHERS) {
            throw PlanErrors.unwritable("the window frame " + frame);
        }
        return frame.unit() == WindowFrame.Unit.ROWS ? BoundsType.BOUNDS_TYPE_ROWS : BoundsType.BOUNDS_TYPE_RANGE;
    }

    /** An offset is at least 1 in Substrait. One of 0 means the current row in any case. */
    static Bound.Builder bound(WindowFrame.Bound bound) {
        Bound.Builder out = Bound.newBuilder();
        if (bound instanceof WindowFrame.Unbounded) {
            return out.setUnbounded(Bound.Unbounded.getDefaultInstance());
        }
        if (bound instanceof WindowFrame.Offset(Scalar distance, boolean preceding, TimeZone zone)) {
            if (!zone.isUtc()) {
                throw PlanErrors.unwritable("a RANGE frame that counts the days of a time zone");
            }
            if (!distance.type().isInteger()) {
                throw PlanErrors.unwritable("a window frame with an offset of type " + distance.type());
            }
            if (distance.low() != 0) {
                return preceding
                        ? out.setPreceding(Bound.Preceding.newBuilder().setOffset(distance.low()))
                        : out.setFollowing(Bound.Following.newBuilder().setOffset(distance.low()));
            }
        }
        return out.setCurrentRow(Bound.CurrentRow.getDefaultInstance());
    }
}
