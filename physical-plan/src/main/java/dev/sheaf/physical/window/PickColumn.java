package dev.sheaf.physical.window;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;

/** {@code first_value}, {@code last_value} and {@code nth_value}. */
final class PickColumn implements WindowColumn {
    private static final int NONE = -1;

    private final boolean fromLast;
    private final Frames frames;
    private final Operand places;
    private final Candidates candidates;
    private final Gather values;
    private final FlatVector results;

    PickColumn(WindowFunction.Pick function, WindowSpec call, Partitions input) {
        fromLast = function.fromLast();
        frames = new Frames(call.frame(), input);
        places = input.operand(call, 1);
        candidates = Candidates.of(input.operand(call, 0), function.ignoresNulls(), input);
        values = new Gather(input.operand(call, 0), input);
        results = FlatVector.allocate(call.type(), Batch.CAPACITY, input.memory());
    }

    @Override
    public Vector compute(int first, int count) {
        frames.locate(first, count);
        results.reset();
        for (int i = 0; i < count; i++) {
            int source = places.isNull(first + i) ? NONE : find(i, places.bits(first + i));
            if (source == NONE) {
                results.setNull(i);
            } else {
                values.add(i, source);
            }
        }
        values.flushTo(results);
        return results;
    }

    private int find(int row, long place) {
        if (place <= 0) {
            throw new SheafException(
                    ErrorKind.INVALID, "The second argument of nth_value must be greater than zero, not " + place);
        }
        long toSkip = place - 1;
        for (int i = 0; i < frames.pieces(); i++) {
            int piece = fromLast ? frames.pieces() - 1 - i : i;
            int from = candidates.before(frames.from(piece, row));
            int to = candidates.before(frames.to(piece, row));
            if (toSkip < to - from) {
                return candidates.position((int) (fromLast ? to - 1 - toSkip : from + toSkip));
            }
            toSkip -= to - from;
        }
        return NONE;
    }
}
