package dev.sheaf.physical.join;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Work;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The build rows that a join puts out after all probing, by whether they found a match. */
final class BuildRows {
    private static final int ROWS_PER_MORSEL = 16 * Batch.CAPACITY;

    private final HashJoinExec join;
    private final JoinTable table;

    BuildRows(HashJoinExec join, JoinTable table) {
        this.join = join;
        this.table = table;
    }

    int morsels() {
        return Math.ceilDiv(table.size(), ROWS_PER_MORSEL);
    }

    Work.Task open(MemoryReservation memory, BatchConsumer output) {
        var positions = new int[Batch.CAPACITY];
        var marks = new byte[Batch.CAPACITY];
        var selected = new Selection();
        var markColumn = new FixedVector(Batch.CAPACITY, memory);
        BuildColumns build = table.columns(positions);
        List<Vector> padding = padding().toList();
        byte wanted = join.mode() == JoinMode.BUILD_SEMI ? Marks.TRUE : Marks.FALSE;
        return morsel -> {
            long end = Math.min((morsel + 1L) * ROWS_PER_MORSEL, table.size());
            for (int first = morsel * ROWS_PER_MORSEL; first < end; first += Batch.CAPACITY) {
                Selection rows = Selection.first((int) Math.min(Batch.CAPACITY, end - first));
                readMarks(first, rows.count(), positions, marks);
                Vector[] columns = Stream.concat(padding.stream(), Arrays.stream(build.at(rows)))
                        .toArray(Vector[]::new);
                Batch batch = join.mode().appendsMark()
                        ? Marks.append(columns, rows, marks, markColumn)
                        : new Batch(columns, Marks.select(marks, wanted, rows, selected));
                if (!output.push(batch)) {
                    return false;
                }
            }
            return true;
        };
    }

    private Stream<Vector> padding() {
        List<DataType> types = join.mode().emitsPairs() ? join.probe().types() : List.of();
        return types.stream().map(type -> new ConstantVector(Scalar.nullOf(type)));
    }

    private void readMarks(int first, int count, int[] positions, byte[] marks) {
        boolean threeValued = join.mode().appendsMark();
        for (int i = 0; i < count; i++) {
            positions[i] = first + i;
            byte otherwise = threeValued && table.maybeMatched()[first + i] ? Marks.UNKNOWN : Marks.FALSE;
            marks[i] = table.matched()[first + i] ? Marks.TRUE : otherwise;
        }
    }
}
