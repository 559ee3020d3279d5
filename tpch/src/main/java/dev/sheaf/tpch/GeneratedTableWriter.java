package dev.sheaf.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.datasource.parquet.write.ParquetWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.storage.PendingFile;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** Writes one generated table to a Parquet file, with the column types of the TPC-H specification. */
final class GeneratedTableWriter {
    private static final DataType MONEY = DataType.decimal(15, 2);
    private static final int CENTS = 100;

    private GeneratedTableWriter() {}

    /** Tells {@code progress} the size of each batch that it has written. */
    static <E extends TpchEntity> void write(TpchTable<E> table, double scaleFactor, Path file, IntConsumer progress) {
        List<TpchColumn<E>> columns = table.getColumns();
        List<Field> fields = columns.stream()
                .map(column -> new Field(column.getColumnName(), type(column)))
                .toList();
        MemoryReservation memory = MemoryReservation.unbudgeted();
        FlatVector[] vectors =
                FlatVector.allocate(fields.stream().map(Field::type).toList(), memory);
        Iterator<E> entities = table.createGenerator(scaleFactor, 1, 1).iterator();
        try (ParquetWriter writer = ParquetWriter.create(new PendingFile(file), fields, Map.of(), memory)) {
            while (entities.hasNext()) {
                int count = fill(vectors, columns, entities);
                writer.write(new Batch(vectors, Selection.first(count)));
                progress.accept(count);
            }
            writer.finish();
        }
    }

    private static <E extends TpchEntity> int fill(
            FlatVector[] vectors, List<TpchColumn<E>> columns, Iterator<E> entities) {
        for (FlatVector vector : vectors) {
            vector.reset();
        }
        int row = 0;
        for (; row < Batch.CAPACITY && entities.hasNext(); row++) {
            E entity = entities.next();
            for (int i = 0; i < vectors.length; i++) {
                set(vectors[i], row, columns.get(i), entity);
            }
        }
        return row;
    }

    private static <E extends TpchEntity> void set(FlatVector vector, int row, TpchColumn<E> column, E entity) {
        switch (column.getType().getBase()) {
            case IDENTIFIER -> ((FixedVector) vector).values()[row] = column.getIdentifier(entity);
            case INTEGER -> ((FixedVector) vector).values()[row] = column.getInteger(entity);
            case DATE -> ((FixedVector) vector).values()[row] = column.getDate(entity);
            case DOUBLE -> ((FixedVector) vector).values()[row] = Math.round(column.getDouble(entity) * CENTS);
            case VARCHAR ->
                ((BytesVector) vector).set(row, column.getString(entity).getBytes(UTF_8));
        }
    }

    private static DataType type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> DataType.BIGINT;
            case INTEGER -> DataType.INTEGER;
            case DATE -> DataType.DATE;
            case DOUBLE -> MONEY;
            case VARCHAR -> DataType.VARCHAR;
        };
    }
}
