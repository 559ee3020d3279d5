package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.decode.ColumnReader;
import dev.sheaf.datasource.parquet.decode.ColumnSource;
import dev.sheaf.datasource.parquet.decode.DecodeSpace;
import dev.sheaf.datasource.parquet.decode.NestedColumnReader;
import dev.sheaf.datasource.parquet.decode.VariantColumnReader;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.prune.Indexes;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/** Gives one field of a table in the table's type, from files that store it in one way. */
sealed interface FieldReader {
    /** {@code column} is null for files that lack the field. */
    static FieldReader create(
            @Nullable FileColumn column, DataType type, DecodeSpace workspace, MemoryReservation memory) {
        return switch (column) {
            case null -> new Constant(null, new ConstantVector(Scalar.nullOf(type)));
            case FileColumn.Constant constant -> new Constant(constant, new ConstantVector(constant.value()));
            case FileColumn.RowIds ids -> new RowIds(ids, memory.child());
            default -> new Stored(column, type, workspace, memory.child());
        };
    }

    boolean reads(@Nullable FileColumn column);

    /** See {@link ColumnReader#read}. */
    Vector read(long firstRow, Selection rows);

    default void close() {}

    record Constant(@Nullable FileColumn column, Vector value) implements FieldReader {
        @Override
        public boolean reads(@Nullable FileColumn other) {
            return Objects.equals(column, other);
        }

        @Override
        public Vector read(long firstRow, Selection rows) {
            return value;
        }
    }

    final class RowIds implements FieldReader {
        private final FileColumn.RowIds column;
        private final MemoryReservation memory;
        private final FixedVector ids;
        private long firstOfRowGroup;

        private RowIds(FileColumn.RowIds column, MemoryReservation memory) {
            this.column = column;
            this.memory = memory;
            ids = new FixedVector(Batch.CAPACITY, memory);
        }

        void open(TableRowGroup group) {
            firstOfRowGroup = column.first() + group.firstRow();
        }

        @Override
        public boolean reads(@Nullable FileColumn other) {
            return column.equals(other);
        }

        @Override
        public Vector read(long firstRow, Selection rows) {
            long[] values = ids.values();
            for (int row = 0, end = rows.end(); row < end; row++) {
                values[row] = firstOfRowGroup + firstRow + row;
            }
            return ids;
        }

        @Override
        public void close() {
            memory.close();
        }
    }

    final class Stored implements FieldReader {
        private final FileColumn column;
        private final DataType type;
        private final ColumnSource reader;
        private final MemoryReservation memory;
        private @Nullable Evaluator widening;
        private @Nullable StoredFile file;

        private Stored(FileColumn column, DataType type, DecodeSpace workspace, MemoryReservation memory) {
            this.column = column;
            this.type = type;
            this.memory = memory;
            reader = column instanceof NestedColumn nested
                    ? nested.holdsVariant()
                            ? new VariantColumnReader(nested, workspace)
                            : new NestedColumnReader(nested, workspace)
                    : new ColumnReader((LeafColumn) column, workspace);
        }

        void open(FileInput input, Footer footer, int rowGroup, boolean usesOffsetIndex) {
            file = footer.file();
            switch (reader) {
                case NestedColumnReader nested -> nested.open(input, footer, rowGroup);
                case VariantColumnReader variants -> variants.open(input, footer, rowGroup);
                case ColumnReader flat -> {
                    ColumnChunk chunk = footer.chunk(rowGroup, (LeafColumn) column);
                    long rows = footer.rowCount(rowGroup);
                    flat.open(input, chunk, rows, usesOffsetIndex ? Indexes.offsetIndex(input, chunk, rows) : null);
                }
            }
        }

        @Nullable
        DictionaryVector dictionary() {
            return reader instanceof ColumnReader flat ? flat.dictionary() : null;
        }

        @Override
        public boolean reads(@Nullable FileColumn other) {
            return column.equals(other);
        }

        @Override
        public Vector read(long firstRow, Selection rows) {
            Vector values = reader.read(firstRow, rows);
            return column.type().equals(type) ? values : widen(values, rows);
        }

        private Vector widen(Vector values, Selection rows) {
            if (widening == null) {
                BoundExpr input = new BoundExpr.Input(0, column.name(), column.type());
                widening =
                        Evaluator.compile(new BoundExpr.Call(new Operation.Cast(false), List.of(input), type), memory);
            }
            try {
                return widening.evaluate(new Vector[] {values}, rows);
            } catch (SheafException e) {
                String reason = "column '" + column.name() + "' does not widen to " + type + ": " + e.getMessage();
                throw Objects.requireNonNull(file).error(e.kind(), reason, e);
            }
        }

        @Override
        public void close() {
            reader.close();
            memory.close();
        }
    }
}
