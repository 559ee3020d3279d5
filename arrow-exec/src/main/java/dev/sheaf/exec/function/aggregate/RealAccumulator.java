package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.OptionalDouble;

/** The states of a {@link RealAggregate}, end to end. */
final class RealAccumulator implements RowAccumulator {
    private final RealAggregate definition;
    private final int width;
    private final MemoryReservation memory;
    private final Selection present = new Selection();
    private final double[] values;
    private final double[] partial;
    private double[] states = {};

    RealAccumulator(RealAggregate definition, MemoryReservation memory) {
        this.definition = definition;
        this.memory = memory;
        width = definition.width();
        values = new double[definition.arity()];
        partial = new double[width];
    }

    @Override
    public void ensureGroups(int count) {
        states = memory.grow(states, (long) count * width);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection selection) {
        Selection complete = selection;
        for (int i = 0; i < values.length; i++) {
            complete = present.withoutNulls(complete, arguments[i]);
        }
        for (int i = 0; i < complete.count(); i++) {
            int row = complete.rows()[i];
            read(arguments, row, values);
            definition.start(values, partial);
            definition.merge(states, groups[row] * width, partial);
        }
    }

    @Override
    public void merge(int[] groups, Vector[] partials, Selection selection) {
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            read(partials, row, partial);
            definition.merge(states, groups[row] * width, partial);
        }
    }

    private static void read(Vector[] columns, int row, double[] target) {
        for (int i = 0; i < target.length; i++) {
            target[i] = ((FixedVector) columns[i].base()).getDouble(columns[i].ids()[row]);
        }
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] output) {
        for (int word = 0; word < width; word++) {
            for (int i = 0; i < count; i++) {
                ((FixedVector) output[word]).setDouble(i, states[groups[i] * width + word]);
            }
        }
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        var state = new double[width];
        for (int i = 0; i < count; i++) {
            System.arraycopy(states, groups[i] * width, state, 0, width);
            OptionalDouble result = definition.result(state);
            if (result.isPresent()) {
                ((FixedVector) results).setDouble(i, result.getAsDouble());
            } else {
                results.setNull(i);
            }
        }
    }
}
