package dev.sheaf.physical.join;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.overflow.SinkStates;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Collects a join's build rows. A string column that is not a key keeps its dictionaries: the rows hold only ids into
 * one list of entries, so that whatever follows the join still works once per entry rather than once per row.
 */
final class BuildCollector {
    private final List<DataType> types;
    private final BitSet encoded = new BitSet();
    private final List<DataType> storedTypes = new ArrayList<>();
    private final MemoryReservation memory;
    private final SinkStates<Part> parts = new SinkStates<>(Part::new);

    /** {@code entries} has, for each encoded column, the strings that the ids in {@code rows} stand for. */
    record Collected(RowBuffer rows, Map<Integer, RowBuffer> entries) {
        /** Pushes the rows as they came. */
        void pushTo(BatchConsumer output, Worker worker) {
            var positions = new int[Batch.CAPACITY];
            var columns = new BuildColumns(this, new long[rows.width()], positions);
            for (int first = 0; first < rows.size() && Overflow.goesOn(worker); first += Batch.CAPACITY) {
                Selection slice = Selection.first(Math.min(Batch.CAPACITY, rows.size() - first));
                for (int i = 0; i < slice.count(); i++) {
                    positions[i] = first + i;
                }
                output.push(new Batch(columns.at(slice), slice));
            }
        }
    }

    BuildCollector(List<DataType> types, List<JoinKey> keys, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        IntStream.range(0, types.size()).filter(i -> types.get(i).isBytes()).forEach(encoded::set);
        keys.forEach(key -> encoded.clear(key.build().index()));
        IntStream.range(0, types.size())
                .forEach(i -> storedTypes.add(encoded.get(i) ? DataType.INTEGER : types.get(i)));
    }

    private Collected empty(MemoryReservation owner) {
        var entries = new LinkedHashMap<Integer, RowBuffer>();
        encoded.stream().forEach(i -> entries.put(i, new RowBuffer(List.of(types.get(i)), 0, owner)));
        return new Collected(new RowBuffer(storedTypes, 0, owner), entries);
    }

    SinkStates<Part> parts() {
        return parts;
    }

    /** Call once, when the workers are done. */
    Collected combine() {
        List<Part> bySize = parts.takeAll();
        bySize.forEach(part -> part.account.expect(0));
        bySize.sort(Comparator.comparingInt(part -> part.collected.rows().size()));
        Collected all = bySize.isEmpty() ? empty(memory) : bySize.removeLast().collected;
        for (Part part : bySize) {
            RowBuffer rows = part.collected.rows();
            all.entries().forEach((column, entries) -> {
                long[] ids = ((FixedVector) rows.column(column)).values();
                for (int row = 0; row < rows.size(); row++) {
                    ids[row] += entries.size();
                }
                entries.appendAll(
                        Objects.requireNonNull(part.collected.entries().get(column)));
            });
            all.rows().appendAll(rows);
            part.account.close();
        }
        return all;
    }

    /** Appends one row of NULLs. */
    void appendNullRow(Collected collected) {
        var row = new Vector[types.size()];
        Arrays.setAll(row, i -> new ConstantVector(Scalar.nullOf(types.get(i))));
        collected.entries().forEach((column, entries) -> {
            entries.append(new Vector[] {row[column]}, Selection.first(1));
            row[column] = new ConstantVector(Scalar.ofLong(DataType.INTEGER, entries.size() - 1L));
        });
        collected.rows().append(row, Selection.first(1));
    }

    /** The rows that one worker at a time collects. */
    final class Part implements BatchConsumer {
        private final MemoryReservation account = memory.child();
        private final Map<Integer, Encoder> encoders = new LinkedHashMap<>();
        private Collected collected = empty(account);

        @Override
        public boolean push(Batch batch) {
            Vector[] columns = Arrays.copyOf(batch.columns(), types.size(), Vector[].class);
            collected
                    .entries()
                    .forEach((column, entries) ->
                            columns[column] = encoders.computeIfAbsent(column, _ -> new Encoder(entries, account))
                                    .encode(columns[column], batch.rows()));
            collected.rows().append(columns, batch.rows());
            return true;
        }

        /** Whether the budget has room for its arrays to double, and for the smallest kind of index. */
        boolean hasRoomToGrow() {
            return account.expect(
                    account.held() + 2L * Integer.BYTES * collected.rows().size());
        }

        /** Whether the budget has room for any kind of index too. */
        boolean hasRoomToGrowAndBeIndexed() {
            return account.expect(2 * account.held()
                    + (long) JoinIndex.BYTES_PER_ROW * collected.rows().size());
        }

        /** Pushes its rows, and frees them. */
        void moveTo(BatchConsumer output, Worker worker) {
            if (collected.rows().size() > 0) {
                collected.pushTo(output, worker);
                account.close();
                encoders.clear();
                collected = empty(account);
            }
        }
    }

    /** Copies a small dictionary once, and any other string once for each row. Entries may repeat. */
    private static final class Encoder {
        private final RowBuffer entries;
        private final FixedVector ids;
        private long generation = DictionaryVector.TRANSIENT;
        private int firstEntry;

        Encoder(RowBuffer entries, MemoryReservation memory) {
            this.entries = entries;
            this.ids = new FixedVector(Batch.CAPACITY, memory);
        }

        Vector encode(Vector column, Selection selection) {
            int[] rows = selection.rows();
            long[] values = ids.values();
            if (column instanceof DictionaryVector dictionary
                    && dictionary.generation() != DictionaryVector.TRANSIENT
                    && dictionary.size() <= Batch.CAPACITY) {
                if (dictionary.generation() != generation) {
                    generation = dictionary.generation();
                    firstEntry = entries.size();
                    entries.append(new Vector[] {dictionary.base()}, Selection.first(dictionary.size()));
                }
                for (int i = 0; i < selection.count(); i++) {
                    values[rows[i]] = (long) firstEntry + dictionary.ids()[rows[i]];
                }
                return ids;
            }
            for (int i = 0; i < selection.count(); i++) {
                values[rows[i]] = (long) entries.size() + i;
            }
            entries.append(new Vector[] {column}, selection);
            return ids;
        }
    }
}
