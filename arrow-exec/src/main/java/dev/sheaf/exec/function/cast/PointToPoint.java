package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;

/** Between dates and timestamps. A date is the day that holds the timestamp, and nanoseconds round to nearest. */
final class PointToPoint implements RowCast {
    private final TypeKind from;
    private final boolean toDate;

    /** Zero if the ticks get coarser. */
    private final long factor;

    PointToPoint(DataType from, DataType to) {
        this.from = from.kind();
        toDate = to.kind() == TypeKind.DATE;
        factor = Timeline.ticksPerDay(to) / Timeline.ticksPerDay(from);
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        long ticks = Kernels.longs(source)[row];
        Kernels.longs(result)[row] = converted(ticks);
        return overflowBits(ticks) == 0;
    }

    @Override
    public boolean convertAll(FlatVector source, Selection selection, FlatVector result) {
        long[] values = Kernels.longs(source);
        long[] results = Kernels.longs(result);
        int[] rows = selection.rows();
        long overflow = 0;
        for (int i = 0; i < selection.count(); i++) {
            long ticks = values[rows[i]];
            results[rows[i]] = converted(ticks);
            overflow |= overflowBits(ticks);
        }
        return overflow == 0;
    }

    private long converted(long ticks) {
        if (factor != 0) {
            return ticks * factor;
        }
        return toDate ? Timeline.epochDay(ticks, from) : Timeline.rounded(ticks, Timeline.NANOS_PER_MICRO);
    }

    private long overflowBits(long ticks) {
        return Math.multiplyHigh(ticks, factor) ^ ((ticks * factor) >> 63);
    }
}
