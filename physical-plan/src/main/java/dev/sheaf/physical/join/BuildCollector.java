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
import dev.sheaf.physical.overflow.SinkStates;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects a join's build rows, in a piece for each morsel. The pieces are put together in the order of their morsels, so
 * a table that is sorted by its key stays so, and each is sized like the one before, so that few arrays have to grow.
 */
final class BuildCollector {
    /** A smaller piece goes on into the next morsel, because each has its own copy of the dictionaries. */
    private static final int MIN_PIECE_ROWS = 2 * Batch.CAPACITY;

    private final List<DataType> types;
    private final BitSet encoded = new BitSet();
    private final List<DataType> storedTypes = new ArrayList<>();
    private final MemoryReservation memory;
    private final SinkStates<Part> parts = new SinkStates<>(Part::new);
    private List<Part> finished = List.of();
    private @Nullable Concatenation concatenation;

    private record Piece(int morsel, CollectedRows rows) {}

    BuildCollector(List<DataType> types, List<JoinKey> keys, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        IntStream.range(0, types.size()).filter(i -> types.get(i).isBytes()).forEach(encoded::set);
        keys.forEach(key -> encoded.clear(key.build().index()));
        IntStream.range(0, types.size())
                .forEach(i -> storedTypes.add(encoded.get(i) ? DataType.INTEGER : types.get(i)));
    }

    private CollectedRows empty(int capacity, MemoryReservation owner) {
        var entries = new LinkedHashMap<Integer, RowBuffer>();
        encoded.stream().forEach(i -> entries.put(i, new RowBuffer(List.of(types.get(i)), 0, owner)));
        return new CollectedRows(new RowBuffer(storedTypes, capacity, owner), entries);
    }

    SinkStates<Part> parts() {
        return parts;
    }

    /** Ends the collecting. Its columns may be copied in parallel before {@link #combine}. */
    Concatenation concatenation() {
        if (concatenation == null) {
            finished = parts.takeAll();
            finished.forEach(part -> part.account.expect(0));
            List<CollectedRows> pieces = finished.stream()
                    .flatMap(part -> part.pieces.stream())
                    .sorted(Comparator.comparingInt(Piece::morsel))
                    .map(Piece::rows)
                    .toList();
            concatenation = new Concatenation(pieces.isEmpty() ? List.of(empty(0, memory)) : pieces, types, memory);
        }
        return concatenation;
    }

    /** Call once, when the workers are done. */
    CollectedRows combine() {
        CollectedRows all = concatenation().finish();
        if (concatenation().copies()) {
            finished.forEach(Part::clear);
        }
        concatenation = null;
        finished = List.of();
        return all;
    }

    /** Appends one row of NULLs. */
    void appendNullRow(CollectedRows collected) {
        var row = new Vector[types.size()];
        Arrays.setAll(row, i -> new ConstantVector(Scalar.nullOf(types.get(i))));
        collected.entries().forEach((column, entries) -> {
            entries.append(new Vector[] {row[column]}, Selection.first(1));
            row[column] = new ConstantVector(Scalar.ofLong(DataType.INTEGER, entries.size() - 1L));
        });
        collected.rows().append(row, Selection.first(1));
    }

    /** The rows that one worker at a time collects. */
    final class Part {
        private final MemoryReservation account = memory.child();
        private final Map<Integer, Encoder> encoders = new LinkedHashMap<>();
        private final List<Piece> pieces = new ArrayList<>();
        private long size;

        void add(Batch batch, int morsel) {
            CollectedRows piece = pieceFor(morsel);
            Vector[] columns = Arrays.copyOf(batch.columns(), types.size(), Vector[].class);
            for (Map.Entry<Integer, RowBuffer> entries : piece.entries().entrySet()) {
                int column = entries.getKey();
                columns[column] = encoders.computeIfAbsent(column, _ -> new Encoder(account))
                        .encode(columns[column], batch.rows(), entries.getValue());
            }
            piece.rows().append(columns, batch.rows());
            size += batch.count();
        }

        private CollectedRows pieceFor(int morsel) {
            int previous = pieces.isEmpty() ? 0 : pieces.getLast().rows().size();
            if (pieces.isEmpty() || (pieces.getLast().morsel() != morsel && previous >= MIN_PIECE_ROWS)) {
                pieces.add(new Piece(morsel, empty(previous + previous / 16, account)));
                encoders.values().forEach(Encoder::forgetDictionary);
            }
            return pieces.getLast().rows();
        }

        /** Whether the budget has room for a copy of its rows, and for the smallest kind of index. */
        boolean hasRoomToGrow() {
            return account.expect(account.held() + 2L * Integer.BYTES * size);
        }

        /** Whether the budget has room for any kind of index too, and for {@code extraBytesPerRow}. */
        boolean hasRoomToGrowAndBeIndexed(long extraBytesPerRow) {
            return account.expect(2 * account.held() + (JoinIndex.BYTES_PER_ROW + extraBytesPerRow) * size);
        }

        /** Pushes its rows, and frees them. */
        void moveTo(BatchConsumer output) {
            if (size > 0) {
                pieces.forEach(piece -> piece.rows().pushTo(output));
                clear();
            }
        }

        private void clear() {
            account.close();
            encoders.clear();
            pieces.clear();
            size = 0;
        }
    }

    /** Copies a small dictionary once, and any other string once for each row. Entries may repeat. */
    private static final class Encoder {
        private final FixedVector ids;
        private long generation = DictionaryVector.TRANSIENT;
        private int firstEntry;

        Encoder(MemoryReservation memory) {
            this.ids = new FixedVector(Batch.CAPACITY, memory);
        }

        void forgetDictionary() {
            generation = DictionaryVector.TRANSIENT;
        }

        Vector encode(Vector column, Selection selection, RowBuffer entries) {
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
