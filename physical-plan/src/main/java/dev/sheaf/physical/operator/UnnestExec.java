package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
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
 * Repeats each row for the elements of its lists, which run in step. After the repeated columns come one element of each
 * list and the position. It puts out a batch at a time however long a list is, and copies neither a repeated column nor, unless it must pad them, the elements.
 *
 * @param repeated the positions of the input's columns to keep. A long value, such as the list itself, would count for each
 *     of its rows against the size of a batch
 * @param padsEmpty whether a row without elements is kept, with NULLs
 */
public record UnnestExec(Exec input, List<Integer> repeated, List<BoundExpr> lists, boolean padsEmpty) implements Exec {
    @Override
    public List<DataType> types() {
        var types = new ArrayList<>(repeated.stream().map(input.types()::get).toList());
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
        private final List<Integer> repeated;
        private final BatchConsumer output;
        private final Projector projector;
        private final FixedVector positions;

        /** By list: where each output row's element is, or -1 if the list has ended. */
        private final int[][] picks;

        /** By list: copies of the elements, for when some are missing. */
        private final FlatVector[] padded;

        /** For each output row, its input row. */
        private final int[] sources;

        private final int[][] ids;
        private int count;

        Unnester(UnnestExec exec, MemoryReservation memory, BatchConsumer output) {
            this.output = output;
            padsEmpty = exec.padsEmpty;
            repeated = exec.repeated;
            projector = Projector.compile(exec.lists, memory);
            positions = new FixedVector(Batch.CAPACITY, memory);
            picks = exec.lists.stream().map(_ -> memory.ints(Batch.CAPACITY)).toArray(int[][]::new);
            padded = FlatVector.allocate(exec.addedTypes().subList(0, picks.length), memory);
            sources = memory.ints(Batch.CAPACITY);
            ids = repeated.stream().map(_ -> memory.ints(Batch.CAPACITY)).toArray(int[][]::new);
        }

        @Override
        public boolean push(Batch batch) {
            return projector.project(batch.columns(), batch.rows(), lists -> unnest(batch, lists));
        }

        private boolean unnest(Batch batch, Batch lists) {
            for (int i = 0; i < lists.count(); i++) {
                int row = lists.rows().rows()[i];
                int longest = 0;
                for (Vector list : lists.columns()) {
                    longest = Math.max(longest, length(list, row));
                }
                for (int done = 0, total = Math.max(longest, padsEmpty ? 1 : 0); done < total; ) {
                    int step = Math.min(total - done, Batch.CAPACITY - count);
                    add(lists.columns(), row, done, step);
                    if (longest == 0) {
                        positions.setNull(count - 1);
                    }
                    done += step;
                    if (count == Batch.CAPACITY && !flush(batch, lists)) {
                        return false;
                    }
                }
            }
            return count == 0 || flush(batch, lists);
        }

        private static int length(Vector lists, int row) {
            return lists.isNull(row) ? 0 : ((ListVector) lists.base()).lengths()[lists.ids()[row]];
        }

        /** Adds {@code step} output rows, for the elements of an input row from the one at {@code first}. */
        private void add(Vector[] lists, int row, int first, int step) {
            for (int list = 0; list < lists.length; list++) {
                int start =
                        ((ListVector) lists[list].base()).starts()[lists[list].ids()[row]] + first;
                int left = length(lists[list], row) - first;
                for (int i = 0; i < step; i++) {
                    picks[list][count + i] = i < left ? start + i : -1;
                }
            }
            for (int i = 0; i < step; i++) {
                sources[count + i] = row;
                positions.values()[count + i] = first + i + 1L;
            }
            count += step;
        }

        private boolean flush(Batch batch, Batch lists) {
            Vector[] columns = new Vector[ids.length + picks.length + 1];
            for (int column = 0; column < ids.length; column++) {
                columns[column] = repeat(batch.column(repeated.get(column)), ids[column]);
            }
            for (int list = 0; list < picks.length; list++) {
                columns[ids.length + list] =
                        pick(((ListVector) lists.column(list).base()).elements(), picks[list], padded[list]);
            }
            columns[columns.length - 1] = positions;
            boolean wantsMore = output.push(new Batch(columns, Selection.first(count)));
            count = 0;
            positions.reset();
            return wantsMore;
        }

        private Vector pick(FlatVector elements, int[] picked, FlatVector copies) {
            int signs = 0;
            for (int i = 0; i < count; i++) {
                signs |= picked[i];
            }
            if (signs >= 0) {
                return DictionaryVector.view(elements, picked);
            }
            copies.reset();
            for (int i = 0; i < count; i++) {
                if (picked[i] < 0) {
                    copies.setNull(i);
                } else {
                    copies.copy(i, elements, picked[i]);
                }
            }
            return copies;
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
