package dev.sheaf.exec.arrow;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Converts Arrow's record batches, of any length, to the engine's: a column at a time, and only the rows that are asked
 * for. It keeps its arrays from one record batch to the next. For one thread, though several may read one record batch.
 */
public final class BatchImport {
    /** Fetching values singly beats copying their whole stretch if fewer than one in this many is wanted. */
    private static final int SPARSE_NUMBERS = 16;

    private static final int SPARSE_STRINGS = 8;

    private final List<Field> fields;
    private final MemoryReservation owner;
    private final @Nullable Column[] columns;

    /** {@code memory} pays for the copies, until it is closed. A vector of another type than its field's is cast. */
    public BatchImport(List<Field> fields, MemoryReservation memory) {
        this.fields = fields;
        this.owner = memory;
        this.columns = new Column[fields.size()];
    }

    /** Every field of the rows from {@code from} to {@code from + count - 1}, which are at most a batch. */
    public Batch read(ArrowRows source, int from, int count) {
        Selection rows = Selection.first(count);
        var vectors = new Vector[fields.size()];
        Arrays.setAll(vectors, field -> read(source, field, from, rows));
        return new Batch(vectors, rows);
    }

    /** Puts the value at {@code from + r} at each row {@code r} of {@code rows}. Valid until the field is read again. */
    public Vector read(ArrowRows source, int field, int from, Selection rows) {
        FieldVector vector = source.vector(field);
        if (vector == null) {
            return nulls(field);
        }
        Column column = columns[field];
        if (column == null || !column.tryMoveTo(source, vector)) {
            // A child stays on its parent's list, so each field keeps one for all its imports.
            MemoryReservation memory = column == null ? owner.child() : column.memory;
            memory.close();
            column = new Column(field, source, vector, memory);
            columns[field] = column;
        }
        return column.read(vector, from, rows);
    }

    private Vector nulls(int field) {
        return new ConstantVector(Scalar.nullOf(fields.get(field).type()));
    }

    /** The import of one field, for as long as its vectors have one Arrow type and the same dictionaries. */
    private final class Column {
        private final MemoryReservation memory;
        private final int field;
        private final org.apache.arrow.vector.types.pojo.Field stored;
        private final DataType storedType;
        private ArrowRows source;
        private @Nullable ColumnImport values;
        private @Nullable Evaluator cast;

        /** For each live row, its position among the values that were picked. */
        private int[] ranks = {};

        Column(int field, ArrowRows source, FieldVector vector, MemoryReservation memory) {
            this.memory = memory;
            this.field = field;
            this.source = source;
            stored = vector.getField();
            storedType = ArrowTypes.type(stored, source.dictionaries());
        }

        /** A reader may replace a dictionary between two record batches, and gives no sign of it. */
        boolean tryMoveTo(ArrowRows next, FieldVector vector) {
            boolean fits = next.equals(source)
                    || (stored.equals(vector.getField())
                            && ArrowTypes.encodedParts(stored).findAny().isEmpty());
            source = next;
            return fits;
        }

        Vector read(FieldVector vector, int from, Selection rows) {
            if (storedType.equals(DataType.NULL)) {
                return nulls(field);
            }
            if (values == null) {
                values = ColumnImport.of(stored, stored.getName(), source.dictionaries(), memory);
            }
            Vector column = read(values, vector, from, rows);
            return storedType.equals(fields.get(field).type()) ? column : cast(column, rows);
        }

        private Vector read(ColumnImport importer, FieldVector vector, int from, Selection rows) {
            boolean isSparse = rows.count() * sparseness() < rows.end();
            Positions positions = isSparse ? Positions.selected(from, rows) : Positions.range(from, rows.end());
            if (importer instanceof DictionaryImport dictionary) {
                DictionaryVector encoded = dictionary.readEncoded(vector, positions);
                if (isSparse) {
                    spread(encoded.ids(), rows, encoded.ids());
                }
                return encoded;
            }
            FlatVector read = importer.read(vector, positions);
            if (!isSparse) {
                return read;
            }
            ranks = memory.grow(ranks, Batch.CAPACITY);
            spread(read.ids(), rows, ranks);
            return DictionaryVector.view(read, ranks);
        }

        /** Moves id {@code i} to the {@code i}th live row. It goes backwards, so the arrays may be one. */
        private static void spread(int[] packed, Selection rows, int[] ids) {
            int[] live = rows.rows();
            for (int i = rows.count() - 1; i >= 0; i--) {
                ids[live[i]] = packed[i];
            }
        }

        private int sparseness() {
            return stored.getDictionary() != null || !storedType.isBytes() ? SPARSE_NUMBERS : SPARSE_STRINGS;
        }

        private Vector cast(Vector column, Selection rows) {
            if (cast == null) {
                Field wanted = fields.get(field);
                BoundExpr input = new BoundExpr.Input(0, wanted.name(), storedType);
                cast = Evaluator.compile(
                        new BoundExpr.Call(new Operation.Cast(false), List.of(input), wanted.type()), memory);
            }
            return cast.evaluate(new Vector[] {column}, rows);
        }
    }
}
