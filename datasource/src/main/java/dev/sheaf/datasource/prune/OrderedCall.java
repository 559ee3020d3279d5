package dev.sheaf.datasource.prune;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call that keeps or reverses the order of its one varying argument, and so takes the ends of a range to the ends of
 * a range. It evaluates the ends of all zones in batches. A range with an end that fails to compute may give anything.
 */
final class OrderedCall {
    private final BoundExpr argument;
    private final BoundExpr overEnds;
    private final boolean reverses;

    /** The ticks by which a range is widened first, so that a change of the clocks near its ends does no harm. */
    private final long margin;

    private OrderedCall(BoundExpr argument, BoundExpr overEnds, boolean reverses, long margin) {
        this.margin = margin;
        this.argument = argument;
        this.overEnds = overEnds;
        this.reverses = reverses;
    }

    static @Nullable OrderedCall of(BoundExpr.Call call) {
        ScalarFunction function = Operations.function(call.operation());
        List<BoundExpr> arguments = new ArrayList<>(call.arguments());
        int[] varying = IntStream.range(0, arguments.size())
                .filter(i -> !(arguments.get(i) instanceof BoundExpr.Constant))
                .toArray();
        if (function == null || function.isVolatile() || varying.length != 1) {
            return null;
        }
        BoundExpr argument = arguments.get(varying[0]);
        Monotonicity order = function.order(call.site(), varying[0]);
        OptionalLong disorder = function.disorder(call.site(), varying[0]);
        // A bound of a string may be cut inside a character, and a function of text has no meaning for it.
        if ((order == Monotonicity.NONE && disorder.isEmpty())
                || argument.type().isBytes()) {
            return null;
        }
        arguments.set(varying[0], new BoundExpr.Input(0, "end", argument.type()));
        return new OrderedCall(
                argument,
                new BoundExpr.Call(call.operation(), arguments, call.type()),
                order == Monotonicity.DECREASING,
                ticks(disorder.orElse(0), argument.type()));
    }

    private static long ticks(long micros, DataType type) {
        return type.equals(DataType.DATE) ? micros / Interval.MICROS_PER_DAY : micros * Timeline.ticksPerMicro(type);
    }

    BoundExpr argument() {
        return argument;
    }

    Bounds[] apply(Bounds[] arguments) {
        List<Scalar> ends = new ArrayList<>();
        for (Bounds bounds : arguments) {
            for (Range range : bounds.ranges()) {
                ends.add(toEvaluate(widened(range.min(), -margin)));
                ends.add(toEvaluate(widened(range.max(), margin)));
            }
        }
        Iterator<Scalar> images = evaluate(ends).iterator();
        var results = new Bounds[arguments.length];
        for (int zone = 0; zone < results.length; zone++) {
            List<Range> ranges = new ArrayList<>(2);
            boolean nulls = arguments[zone].nulls();
            for (Range range : arguments[zone].ranges()) {
                Range image = image(range, images.next(), images.next());
                ranges.add(image);
                // Nothing is known of a call that computed at neither end: a constant argument may be NULL.
                nulls |= image.equals(Range.ALL);
                if (overEnds.type().isFloating() && image.min() == null && image.max() != null) {
                    // The unknown end may be an infinity or a NaN, and give NaN, which lies above every maximum.
                    ranges.add(Range.nan(overEnds.type()));
                }
            }
            results[zone] = new Bounds(nulls, ranges);
        }
        return results;
    }

    /** Unknown if it would leave the range of its type. */
    private static @Nullable Scalar widened(@Nullable Scalar end, long ticks) {
        if (end == null || ticks == 0) {
            return end;
        }
        long moved = end.low() + ticks;
        boolean fits =
                (moved < end.low()) == (ticks < 0) && (!end.type().equals(DataType.DATE) || Timeline.isDate(moved));
        return fits ? Scalar.ofLong(end.type(), moved) : null;
    }

    /** NULL for an unknown end, and for a NaN that the result cannot hold, which would fail slowly in every zone. */
    private Scalar toEvaluate(@Nullable Scalar end) {
        return end == null || (Range.isNan(end) && !overEnds.type().isFloating())
                ? Scalar.nullOf(argument.type())
                : end;
    }

    /** The images are NULL where an end is unknown, or failed. */
    private Range image(Range range, Scalar ofMin, Scalar ofMax) {
        boolean failed = (range.min() != null && ofMin.isNull()) || (range.max() != null && ofMax.isNull());
        if (failed || (!range.isPoint() && (Range.isNan(ofMin) || Range.isNan(ofMax)))) {
            return Range.ALL;
        }
        Scalar low = reverses ? ofMax : ofMin;
        Scalar high = reverses ? ofMin : ofMax;
        return new Range(low.isNull() ? null : low, high.isNull() ? null : high);
    }

    private List<Scalar> evaluate(List<Scalar> ends) {
        MemoryReservation memory = MemoryReservation.unbudgeted();
        Evaluator evaluator = Evaluator.compile(overEnds, memory);
        FlatVector input = FlatVector.allocate(argument.type(), Batch.CAPACITY, memory);
        List<Scalar> images = new ArrayList<>(ends.size());
        for (int from = 0; from < ends.size(); from += Batch.CAPACITY) {
            evaluate(evaluator, input, ends.subList(from, Math.min(ends.size(), from + Batch.CAPACITY)), images);
        }
        return images;
    }

    /** One failure spoils a whole batch, so a batch that fails is halved until the culprits stand alone. */
    private void evaluate(Evaluator evaluator, FlatVector input, List<Scalar> ends, List<Scalar> images) {
        input.reset();
        for (int i = 0; i < ends.size(); i++) {
            input.set(i, ends.get(i));
        }
        try {
            Vector output = evaluator.evaluate(new Vector[] {input}, Selection.first(ends.size()));
            for (int i = 0; i < ends.size(); i++) {
                images.add(output.get(i, overEnds.type()));
            }
        } catch (SheafException _) {
            if (ends.size() == 1) {
                images.add(Scalar.nullOf(overEnds.type()));
            } else {
                evaluate(evaluator, input, ends.subList(0, ends.size() / 2), images);
                evaluate(evaluator, input, ends.subList(ends.size() / 2, ends.size()), images);
            }
        }
    }
}
