package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.spill.SpillRun;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one argument of a run, forward only. As with {@link Candidates}, its values are numbered from zero, and NULLs
 * may be left out. One cursor either counts values or gathers them.
 */
final class ArgumentCursor {
    private final BoundExpr argument;
    private final boolean ignoresNulls;
    private final Supplier<@Nullable Batch> reader;
    private final Selection notNull = new Selection();
    private final Selection pending = new Selection();
    private final int[] sources = new int[Batch.CAPACITY];

    // The block in hand.
    private Vector values;
    private Selection candidates = Selection.first(0);
    private int rows;
    private long firstPosition;
    private long firstNumber;

    ArgumentCursor(BoundExpr argument, boolean ignoresNulls, SpillRun run, LargePartition partition) {
        this.argument = argument;
        this.ignoresNulls = ignoresNulls;
        this.reader = partition.read(run);
        this.values = new ConstantVector(Scalar.nullOf(argument.type()));
    }

    /** The number of values at the positions before {@code position}. */
    long before(long position) {
        if (!ignoresNulls) {
            return position;
        }
        boolean hasBlock = true;
        while (hasBlock && position > firstPosition + rows) {
            hasBlock = nextBlock();
        }
        return firstNumber
                + RowComparator.firstWhere(
                        0, candidates.count(), i -> firstPosition + candidates.rows()[i] >= position);
    }

    /**
     * Resets {@code results}, and gives each of its first {@code count} rows the value with that row's number, if there is
     * one. Writes those rows to {@code found}. Numbers that are not negative must not fall.
     */
    void gather(int count, IntToLongFunction numberOfRow, FlatVector results, Selection found) {
        results.reset();
        found.setCount(0);
        for (int row = 0; row < count; row++) {
            long number = numberOfRow.applyAsLong(row);
            if (number >= 0 && seek(number, results)) {
                sources[row] = values.ids()[candidates.rows()[(int) (number - firstNumber)]];
                append(pending, row);
                append(found, row);
            }
        }
        flush(results);
    }

    private static void append(Selection selection, int row) {
        selection.rows()[selection.count()] = row;
        selection.setCount(selection.count() + 1);
    }

    private boolean seek(long number, FlatVector results) {
        while (number >= firstNumber + candidates.count()) {
            flush(results);
            if (!nextBlock()) {
                return false;
            }
        }
        return true;
    }

    private void flush(FlatVector results) {
        results.assign(DictionaryVector.view(values.base(), sources), pending);
        pending.setCount(0);
    }

    private boolean nextBlock() {
        firstPosition += rows;
        firstNumber += candidates.count();
        rows = 0;
        candidates = Selection.first(0);
        Batch block = reader.get();
        if (block == null) {
            return false;
        }
        values = LargePartition.valuesOf(argument, block);
        rows = block.count();
        candidates = ignoresNulls ? notNull.withoutNulls(block.rows(), values) : block.rows();
        return true;
    }
}
