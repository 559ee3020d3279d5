package dev.sheaf.exec.function;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Passes every call on, for a subclass to change some. */
public abstract class ForwardingAccumulator implements Accumulator {
    final Accumulator target;

    protected ForwardingAccumulator(Accumulator target) {
        this.target = target;
    }

    @Override
    public void ensureGroups(int count) {
        target.ensureGroups(count);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection rows) {
        target.add(groups, arguments, rows);
    }

    @Override
    public void addUngrouped(Vector[] arguments, Selection rows) {
        target.addUngrouped(arguments, rows);
    }

    @Override
    public void merge(int[] groups, Vector[] states, Selection rows) {
        target.merge(groups, states, rows);
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] states) {
        target.writeStates(groups, count, states);
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        target.writeResults(groups, count, results);
    }
}
