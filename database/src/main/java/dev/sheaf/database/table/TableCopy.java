package dev.sheaf.database.table;

import dev.sheaf.database.mapping.JavaTypes;
import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.datasource.arrow.ArrowBatches;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.logical.builder.Relations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Copies the application's data into tables in memory. A failure leaves nothing charged. */
public final class TableCopy {
    private TableCopy() {}

    public static MemoryTable ofArrow(
            String name, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries, MemoryBudget budget) {
        if (batches.isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID, "The table " + name + " needs at least one batch, for its schema");
        }
        List<Field> fields = ArrowTypes.fields(batches.getFirst().getSchema(), dictionaries);
        return copy(name, fields, budget, (scratch, table) -> {
            for (VectorSchemaRoot batch : batches) {
                List<Field> own = ArrowTypes.fields(batch.getSchema(), dictionaries);
                if (!own.equals(fields)) {
                    throw new SheafException(
                            ErrorKind.INVALID,
                            "The batches of the table " + name + " differ in their columns: " + DataType.struct(fields)
                                    + " and " + DataType.struct(own));
                }
                ArrowBatches.forEach(batch, dictionaries, scratch, table);
            }
        });
    }

    public static MemoryTable ofRecords(
            String name, Class<? extends Record> type, Iterable<? extends Record> source, MemoryBudget budget) {
        var records = new ArrayList<Record>();
        UserCode.run(ProvidedTable.culprit(name), () -> source.forEach(records::add));
        if (records.contains(null)) {
            throw new SheafException(
                    ErrorKind.DATA, "The row at index " + records.indexOf(null) + " of the table " + name + " is null");
        }
        DataType row = JavaTypes.of(type, records);
        return copy(name, row.children(), budget, (scratch, table) -> {
            FlatVector[] columns =
                    FlatVector.allocate(row.children().stream().map(Field::type).toList(), scratch);
            for (int from = 0; from < records.size(); from += Batch.CAPACITY) {
                table.accept(fill(
                        columns, records.subList(from, Math.min(from + Batch.CAPACITY, records.size())), row));
            }
        });
    }

    private static Batch fill(FlatVector[] columns, List<Record> records, DataType row) {
        Arrays.stream(columns).forEach(FlatVector::reset);
        for (int position = 0; position < records.size(); position++) {
            List<Scalar> values = SqlValues.ofComponents(records.get(position), row);
            for (int column = 0; column < columns.length; column++) {
                columns[column].set(position, values.get(column));
            }
        }
        return new Batch(columns, Selection.first(records.size()));
    }

    private static MemoryTable copy(
            String name,
            List<Field> fields,
            MemoryBudget budget,
            BiConsumer<MemoryReservation, Consumer<Batch>> source) {
        Relations.requireDistinct(fields.stream().map(Field::name).toList());
        try (MemoryReservation scratch = budget.reservation("Table " + name)) {
            return MemoryTable.empty(name, fields, budget).appendFrom(table -> source.accept(scratch, table));
        }
    }
}
