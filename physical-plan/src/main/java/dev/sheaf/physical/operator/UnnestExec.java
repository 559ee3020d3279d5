package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Repeats each row for the elements of its lists, which run in step. After the input's columns come one element of each
 * list and the position. It puts out a batch at a time however long a list is, and repeats a column without copying it.
 *
 * @param padsEmpty whether a row without elements is kept, with NULLs
 */
public record UnnestExec(Exec input, List<BoundExpr> lists, boolean padsEmpty) implements Exec {
    @Override
    public List<DataType> types() {
        var types = new ArrayList<>(input.types());
        types.addAll(addedTypes());
        return types;
    }

    private List<DataType> addedTypes() {
        return Stream.concat(lists.stream().map(list -> list.type().element()), Stream.of(DataType.BIGINT))
                .toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return lists + (padsEmpty ? " padding empty lists" : "");
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return input.connect(graph)
                .through(this, (worker, output) -> new Unnester(this, worker.memory(name()), output));
    }

    private static final class Unnester implements BatchConsumer {
        private final boolean padsEmpty;
        private final BatchConsumer output;
        private final Projector projector;
        private final NestedReader[] readers;
        /** The elements of each list, and then the positions. */
        private final FlatVector[] added;

        /** For each output row, its input row. */
        private final int[] sources;

        private final int[][] ids;
        private int count;

        Unnester(UnnestExec exec, MemoryReservation memory, BatchConsumer output) {
            this.output = output;
            padsEmpty = exec.padsEmpty;
            projector = Projector.compile(exec.lists, memory);
            readers = exec.lists.stream().map(_ -> new NestedReader()).toArray(NestedReader[]::new);
            added = FlatVector.allocate(exec.addedTypes(), memory);
            sources = memory.ints(Batch.CAPACITY);
            ids = exec.input.types().stream()
                    .map(_ -> memory.ints(Batch.CAPACITY))
                    .toArray(int[][]::new);
        }

        @Override
        public boolean push(Batch batch) {
            return projector.project(batch.columns(), batch.rows(), lists -> unnest(batch, lists));
        }

        private boolean unnest(Batch batch, Batch lists) {
            for (int i = 0; i < lists.count(); i++) {
                int row = lists.rows().rows()[i];
                open(lists.columns(), row);
                for (long position = 1; hasElements() || (padsEmpty && position == 1); position++) {
                    add(row, position);
                    if (count == Batch.CAPACITY && !flush(batch)) {
                        return false;
                    }
                }
            }
            return count == 0 || flush(batch);
        }

        private void open(Vector[] values, int row) {
            for (int list = 0; list < readers.length; list++) {
                var base = (BytesVector) values[list].base();
                if (values[list].isNull(row)) {
                    readers[list].open(base.data(), 0, 0);
                } else {
                    base.elements(values[list].ids()[row], readers[list]);
                }
            }
        }

        private boolean hasElements() {
            for (NestedReader reader : readers) {
                if (reader.hasNext()) {
                    return true;
                }
            }
            return false;
        }

        private void add(int row, long position) {
            var positions = (FixedVector) added[readers.length];
            if (hasElements()) {
                positions.values()[count] = position;
            } else {
                positions.setNull(count);
            }
            for (int list = 0; list < readers.length; list++) {
                if (readers[list].next()) {
                    added[list].set(count, readers[list]);
                } else {
                    added[list].setNull(count);
                }
            }
            sources[count++] = row;
        }

        private boolean flush(Batch batch) {
            Vector[] columns = new Vector[ids.length + added.length];
            for (int column = 0; column < ids.length; column++) {
                columns[column] = repeat(batch.column(column), ids[column]);
            }
            System.arraycopy(added, 0, columns, ids.length, added.length);
            boolean wantsMore = output.push(new Batch(columns, Selection.first(count)));
            count = 0;
            for (FlatVector vector : added) {
                vector.reset();
            }
            return wantsMore;
        }

        private Vector repeat(Vector column, int[] repeatedIds) {
            return switch (column) {
                case ConstantVector constant -> constant;
                case FlatVector flat -> DictionaryVector.view(flat, sources);
                case DictionaryVector dictionary -> {
                    for (int i = 0; i < count; i++) {
                        repeatedIds[i] = dictionary.ids()[sources[i]];
                    }
                    yield dictionary.withIds(repeatedIds);
                }
            };
        }
    }
}
