package dev.sheaf.physical.window;

import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;

/** {@code lag} and {@code lead}. A negative distance looks the other way. */
final class ShiftColumn implements WindowColumn {
    private static final int NONE = -1;

    private final int direction;
    private final Runs partitions;
    private final Operand distances;
    private final Candidates candidates;
    private final Gather values;
    private final Gather defaults;
    private final FlatVector results;

    ShiftColumn(WindowFunction.Shift function, WindowSpec call, Partitions input) {
        direction = function.backwards() ? -1 : 1;
        partitions = input.extents();
        distances = input.operand(call, 1);
        candidates = Candidates.of(input.operand(call, 0), function.ignoresNulls(), input);
        values = new Gather(input.operand(call, 0), input);
        defaults = new Gather(input.operand(call, 2), input);
        results = FlatVector.allocate(call.type(), Batch.CAPACITY, input.memory());
    }

    @Override
    public Vector compute(int first, int count) {
        results.reset();
        for (int i = 0; i < count; i++) {
            int position = first + i;
            if (distances.isNull(position)) {
                results.setNull(i);
                continue;
            }
            int steps = direction * Math.clamp(distances.bits(position), -Integer.MAX_VALUE, Integer.MAX_VALUE);
            int source = steps == 0 ? position : find(position, steps);
            if (source == NONE) {
                defaults.add(i, position);
            } else {
                values.add(i, source);
            }
        }
        values.flushTo(results);
        defaults.flushTo(results);
        return results;
    }

    private int find(int position, long steps) {
        long number = steps < 0 ? candidates.before(position) + steps : candidates.before(position + 1) + steps - 1;
        boolean inPartition = number >= candidates.before(partitions.start(position))
                && number < candidates.before(partitions.end(position));
        return inPartition ? candidates.position((int) number) : NONE;
    }
}
