package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.sketch.QuantileSketch;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code sketch_merge}. Its arguments, its states and its results are all sketches, or NULL for none. */
record SketchMergeFunction() implements CollectingFunction {
    @Override
    public String name() {
        return "sketch_merge";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == 1
                        && Set.of(TypeKind.BLOB, TypeKind.NULL)
                                .contains(arguments.getFirst().type().kind())
                ? new Signature(List.of(DataType.BLOB), DataType.BLOB)
                : null;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Unions(memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return true;
    }

    private static final class Unions implements RowAccumulator {
        private final MemoryReservation memory;
        private final List<@Nullable QuantileSketch> sketches = new ArrayList<>();

        Unions(MemoryReservation memory) {
            this.memory = memory;
        }

        @Override
        public void ensureGroups(int count) {
            int added = Math.max(count - sketches.size(), 0);
            memory.reserve((long) added * Long.BYTES);
            sketches.addAll(Collections.nCopies(added, null));
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            for (int i = 0; i < selection.count(); i++) {
                int row = selection.rows()[i];
                Scalar value = arguments[0].get(row, DataType.BLOB);
                if (!value.isNull()) {
                    add(groups[row], value.bytes());
                }
            }
        }

        private void add(int group, byte[] value) {
            QuantileSketch sketch = sketches.get(group);
            if (sketch == null) {
                memory.reserve(Math.max(QuantileSketch.BYTES, value.length));
                sketches.set(group, QuantileSketch.parse(value));
            } else {
                sketch.merge(value);
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            writeResults(groups, count, states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            for (int i = 0; i < count; i++) {
                QuantileSketch sketch = sketches.get(groups[i]);
                if (sketch == null) {
                    results.setNull(i);
                } else {
                    ((BytesVector) results).set(i, sketch.toBytes());
                }
            }
        }
    }
}
