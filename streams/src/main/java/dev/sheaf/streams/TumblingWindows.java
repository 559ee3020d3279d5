package dev.sheaf.streams;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.List;

/**
 * Tumbling windows {@code (end - width, end]} whose ends are multiples of the width. All are in ticks. A watermark is
 * a {@linkplain StreamTime stream's time}, or {@link #NEVER}.
 */
record TumblingWindows(long width) {
    /** Before every time. */
    static final long NEVER = TableRole.NEVER;

    /** It cannot overflow, because streams keep their times two of the longest intervals away from the limits. */
    private static final Overload END_OF_WINDOW = Definition.function("window_end", "The end of the time's window.")
            .takes(DataType.BIGINT)
            .takes(Parameter.ANY_TIMESTAMP)
            .returnsTypeOf(1)
            .neverFails()
            .increasingIn(1)
            .kernel(TumblingWindows::ends);

    /** The end of the last window that a row at {@code watermark} has closed. */
    long closedThrough(long watermark) {
        return watermark == NEVER ? NEVER : endOf(watermark) - width;
    }

    long endOf(long time) {
        return Math.ceilDiv(time, width) * width;
    }

    Expr endOf(Expr time) {
        return new Expr.Call(new Operation.Invoke(END_OF_WINDOW), List.of(Exprs.bigint(width), time), time.type());
    }

    /** Rows come nearly in order, so most are in the window of the row before and need no division. */
    private static void ends(FlatVector[] arguments, Selection selection, FlatVector result) {
        int[] rows = selection.rows();
        long[] widths = Kernels.longs(arguments[0]);
        long[] times = Kernels.longs(arguments[1]);
        long[] ends = Kernels.longs(result);
        long end = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            if (times[row] > end || times[row] <= end - widths[row]) {
                end = Math.ceilDiv(times[row], widths[row]) * widths[row];
            }
            ends[row] = end;
        }
    }
}
