package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.ForwardingAccumulator;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The {@link Moments} of each group, as consecutive words in the record's order. One variable needs only three. */
final class MomentAccumulator implements Accumulator {
    private static final int WORDS_PER_VARIABLE = 3;

    private final Statistic statistic;
    private final MemoryReservation memory;
    private final int width;
    private final Selection present = new Selection();
    private final long[] partial;
    private long[] words = {};

    MomentAccumulator(Statistic statistic, MemoryReservation memory) {
        this.statistic = statistic;
        this.memory = memory;
        width = width(statistic);
        partial = new long[width];
    }

    static int width(Statistic statistic) {
        return WORDS_PER_VARIABLE * statistic.variables();
    }

    @Override
    public void ensureGroups(int count) {
        words = memory.grow(words, (long) count * width);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection selection) {
        Vector ys = arguments[0];
        Vector xs = arguments[arguments.length - 1];
        Selection points = present.withoutNulls(present.withoutNulls(selection, ys), xs);
        int[] rows = points.rows();
        for (int i = 0; i < points.count(); i++) {
            int row = rows[i];
            absorb(groups[row], Moments.ofPoint(valueAt(ys, row), valueAt(xs, row)));
        }
    }

    /** Two passes, for the means and then the deviations, so that no row divides. */
    @Override
    public void addUngrouped(Vector[] arguments, Selection selection) {
        Vector ys = arguments[0];
        Vector xs = arguments[arguments.length - 1];
        Selection points = present.withoutNulls(present.withoutNulls(selection, ys), xs);
        if (points.isEmpty()) {
            return;
        }
        double meanY = mean(ys, points);
        double meanX = mean(xs, points);
        double squaresY = 0;
        double squaresX = 0;
        double products = 0;
        int[] rows = points.rows();
        for (int i = 0; i < points.count(); i++) {
            double deviationY = valueAt(ys, rows[i]) - meanY;
            double deviationX = valueAt(xs, rows[i]) - meanX;
            squaresY += deviationY * deviationY;
            squaresX += deviationX * deviationX;
            products += deviationX * deviationY;
        }
        absorb(0, new Moments(points.count(), meanY, squaresY, meanX, squaresX, products));
    }

    /** Summed as distances from the first value, so that equal values have exactly that value as their mean. */
    private static double mean(Vector values, Selection selection) {
        int[] rows = selection.rows();
        double first = valueAt(values, rows[0]);
        double distances = 0;
        for (int i = 1; i < selection.count(); i++) {
            distances += valueAt(values, rows[i]) - first;
        }
        return first + distances / selection.count();
    }

    private static double valueAt(Vector vector, int row) {
        return ((FixedVector) vector.base()).getDouble(vector.ids()[row]);
    }

    @Override
    public void merge(int[] groups, Vector[] states, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            for (int word = 0; word < width; word++) {
                partial[word] = Double.doubleToRawLongBits(valueAt(states[word], rows[i]));
            }
            absorb(groups[rows[i]], read(partial, 0));
        }
    }

    private void absorb(int group, Moments addition) {
        int at = group * width;
        Moments sum = read(words, at).plus(addition);
        words[at] = Double.doubleToRawLongBits(sum.count());
        words[at + 1] = Double.doubleToRawLongBits(sum.meanY());
        words[at + 2] = Double.doubleToRawLongBits(sum.squaresY());
        if (width > WORDS_PER_VARIABLE) {
            words[at + 3] = Double.doubleToRawLongBits(sum.meanX());
            words[at + 4] = Double.doubleToRawLongBits(sum.squaresX());
            words[at + 5] = Double.doubleToRawLongBits(sum.products());
        }
    }

    private Moments read(long[] source, int at) {
        boolean paired = width > WORDS_PER_VARIABLE;
        return new Moments(
                Double.longBitsToDouble(source[at]),
                Double.longBitsToDouble(source[at + 1]),
                Double.longBitsToDouble(source[at + 2]),
                paired ? Double.longBitsToDouble(source[at + 3]) : 0,
                paired ? Double.longBitsToDouble(source[at + 4]) : 0,
                paired ? Double.longBitsToDouble(source[at + 5]) : 0);
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] states) {
        for (int word = 0; word < width; word++) {
            long[] column = ((FixedVector) states[word]).values();
            for (int i = 0; i < count; i++) {
                column[i] = words[groups[i] * width + word];
            }
        }
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        write(statistic, groups, count, results);
    }

    /** The same moments, as another statistic of as many variables. */
    Accumulator reporting(Statistic other) {
        return new ForwardingAccumulator(this) {
            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                write(other, groups, count, results);
            }
        };
    }

    private void write(Statistic wanted, int[] groups, int count, FlatVector results) {
        for (int i = 0; i < count; i++) {
            Moments moments = read(words, groups[i] * width);
            if (wanted == Statistic.REGR_COUNT) {
                ((FixedVector) results).values()[i] = (long) wanted.of(moments);
            } else if (wanted.isDefined(moments)) {
                ((FixedVector) results).setDouble(i, wanted.of(moments));
            } else {
                results.setNull(i);
            }
        }
    }
}
