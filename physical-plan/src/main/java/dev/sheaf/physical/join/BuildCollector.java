package dev.sheaf.physical.join;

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
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * Collects a join's build rows. A string column that is not a key keeps its dictionaries: the rows hold only ids into
 * one list of entries, so that whatever follows the join still works once per entry rather than once per row.
 */
final class BuildCollector implements Sink {
    private final List<DataType> types;
    private final BitSet encoded = new BitSet();
    private final List<DataType> storedTypes = new ArrayList<>();
    private final MemoryReservation memory;
    private final List<Part> parts = new CopyOnWriteArrayList<>();

    /** {@code entries} has, for each encoded column, the strings that the ids in {@code rows} stand for. */
    record Collected(RowBuffer rows, Map<Integer, RowBuffer> entries) {}

    private record Part(Collected collected, MemoryReservation memory) {}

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

    @Override
    public BatchConsumer open(Worker worker) {
        MemoryReservation partMemory = memory.child();
        Collected part = empty(partMemory);
        parts.add(new Part(part, partMemory));
        MemoryReservation scratch = worker.memory("HashJoinExec");
        var encoders = new LinkedHashMap<Integer, Encoder>();
        part.entries().forEach((column, entries) -> encoders.put(column, new Encoder(entries, scratch)));
        return batch -> {
            Vector[] columns = Arrays.copyOf(batch.columns(), types.size(), Vector[].class);
            encoders.forEach((column, encoder) -> columns[column] = encoder.encode(columns[column], batch.rows()));
            part.rows().append(columns, batch.rows());
            return true;
        };
    }

    /** Call once, when the workers are done. */
    Collected combine() {
        var bySize = new ArrayList<>(parts);
        parts.clear();
        bySize.sort(Comparator.comparingInt(part -> part.collected().rows().size()));
        Collected all = bySize.isEmpty() ? empty(memory) : bySize.removeLast().collected();
        for (Part part : bySize) {
            RowBuffer rows = part.collected().rows();
            all.entries().forEach((column, entries) -> {
                long[] ids = ((FixedVector) rows.column(column)).values();
                for (int row = 0; row < rows.size(); row++) {
                    ids[row] += entries.size();
                }
                entries.appendAll(
                        Objects.requireNonNull(part.collected().entries().get(column)));
            });
            all.rows().appendAll(rows);
            part.memory().close();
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
