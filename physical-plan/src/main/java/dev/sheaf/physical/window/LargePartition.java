package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.overflow.RunCursor;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.RunWriter;
import dev.sheaf.physical.spill.SpillRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One sorted partition on disk. Whatever a call needs of other rows moves forward as the current row does, so each
 * {@link StreamedColumn} reads the partition with cursors of its own.
 */
final class LargePartition implements AutoCloseable {
    private final WindowExec window;
    private final SpillRun rows;
    private final SpillRun peerEnds;
    private final Overflow overflow;
    private final MemoryReservation memory;
    private final List<SpillRun> runs = new ArrayList<>();

    /** {@code peerEnds} has, for each group of rows that tie, the position after its last. */
    LargePartition(WindowExec window, SpillRun rows, SpillRun peerEnds, Overflow overflow) {
        this.window = window;
        this.rows = rows;
        this.peerEnds = peerEnds;
        this.overflow = overflow;
        this.memory = overflow.newAccount();
        runs.addAll(List.of(rows, peerEnds));
    }

    /** Returns false if no more rows are wanted. */
    boolean emit(Stride stride, BatchConsumer output) {
        List<StreamedColumn> results = window.calls().stream()
                .map(call -> StreamedColumn.of(call, this))
                .toList();
        Supplier<@Nullable Batch> reader = read(rows);
        long first = 0;
        for (Batch block = reader.get(); block != null; block = reader.get()) {
            for (int from = 0; from < block.count(); ) {
                Batch batch = slice(block, from, Math.min(stride.rows(), block.count() - from));
                int width = batch.columns().length;
                Vector[] columns = Arrays.copyOf(batch.columns(), width + results.size(), Vector[].class);
                for (int i = 0; i < results.size(); i++) {
                    columns[width + i] = results.get(i).compute(first, batch);
                }
                stride.adjust(columns, width);
                if (!output.push(new Batch(columns, batch.rows()))) {
                    return false;
                }
                from += batch.count();
                first += batch.count();
            }
        }
        return true;
    }

    /** Some rows of a block, as a dense batch. */
    private static Batch slice(Batch block, int from, int count) {
        if (count == block.count()) {
            return block;
        }
        int[] positions = IntStream.range(from, from + count).toArray();
        Vector[] views = Arrays.stream(block.columns())
                .map(column -> DictionaryVector.view(column.base(), positions))
                .toArray(Vector[]::new);
        return new Batch(views, Selection.first(count));
    }

    WindowExec window() {
        return window;
    }

    SpillRun rows() {
        return rows;
    }

    long size() {
        return rows.rows();
    }

    /** Lasts until the partition is passed on. */
    MemoryReservation memory() {
        return memory;
    }

    /** The batches of {@code run}, and then null.  */
    Supplier<@Nullable Batch> read(SpillRun run) {
        RunReader reader = run.read(memory);
        return () -> {
            Checkpoint.pass();
            return reader.next();
        };
    }

    /** The run that {@code writer} fills, which lasts as long as the partition. */
    SpillRun write(DataType type, Consumer<RunWriter> writer) {
        RunWriter target = overflow.newRun(List.of(type));
        writer.accept(target);
        runs.add(target.finish());
        return runs.getLast();
    }

    /** The group of peers of one position, which only moves forward. */
    final class Peers {
        private final RunCursor ends = new RunCursor(peerEnds, memory);
        private long start;
        private long end;
        private long number = -1;

        Peers at(long position) {
            while (position >= end && ends.advance()) {
                start = end;
                end = ((FixedVector) ends.column(0)).values()[ends.row()];
                number++;
            }
            return this;
        }

        long start() {
            return start;
        }

        /** Exclusive. */
        long end() {
            return end;
        }

        long number() {
            return number;
        }
    }

    Peers peers() {
        return new Peers();
    }

    /** For ascending positions, the exclusive end of their frame; or null if it does not start with the partition, or is too intricate. */
    @Nullable
    LongUnaryOperator prefixEnds(WindowFrame frame) {
        long size = size();
        if (!frame.isPrefix()) {
            return null;
        }
        return switch (frame.end()) {
            case WindowFrame.Unbounded _ -> _ -> size;
            case WindowFrame.Current _ when frame.unit() == WindowFrame.Unit.ROWS -> position -> position + 1;
            case WindowFrame.Current _ -> {
                Peers peers = peers();
                yield position -> peers.at(position).end();
            }
            case WindowFrame.Offset(Scalar distance, boolean preceding, TimeZone _)
            when frame.unit() == WindowFrame.Unit.ROWS -> {
                long steps = Math.min(distance.low(), size) * (preceding ? -1 : 1) + 1;
                yield position -> Math.clamp(position + steps, 0, size);
            }
            case WindowFrame.Offset _ -> null;
        };
    }

    /** An argument's values in a batch of the partition's rows. */
    static Vector valuesOf(BoundExpr argument, Batch batch) {
        return Operand.sourceOf(argument, batch::column);
    }

    @Override
    public void close() {
        memory.close();
        runs.forEach(SpillRun::close);
    }
}
