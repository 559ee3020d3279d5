package dev.sheaf.database.catalog;

import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.sql.SqlExpression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a table that describes the database itself. Like VALUES, it is part of a plan, and outside the budget. */
public final class SystemTable {
    private final String name;
    private final List<Field> fields;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    /** {@code columns} are as CREATE TABLE has them, and VARCHAR if they have no type: {@code name, size BIGINT}. */
    public SystemTable(String name, String columns) {
        this.name = name;
        this.fields = Arrays.stream(columns.split(",", -1))
                .map(column -> column.strip().split(" ", 2))
                .map(words -> new Field(words[0], words.length == 1 ? DataType.VARCHAR : SqlExpression.type(words[1])))
                .toList();
    }

    /** Adds a row of Java values, of the classes that a result would give. Missing ones at its end are NULL. */
    public void add(@Nullable Object... values) {
        rows.add(Arrays.copyOf(values, fields.size()));
    }

    public Table build() {
        return MemoryTable.empty(name, fields, new MemoryBudget(Long.MAX_VALUE))
                .appendFrom(table -> rows.forEach(row -> {
                    var columns = new Vector[row.length];
                    Arrays.setAll(
                            columns,
                            i -> new ConstantVector(
                                    row[i] == null ? Scalar.nullOf(fields.get(i).type()) : SqlValues.of(row[i])));
                    table.accept(new Batch(columns, Selection.first(1)));
                }));
    }

    /** A table function without arguments. */
    public static TableFunction function(String name, Supplier<Table> rows) {
        return (arguments, options) -> {
            if (!arguments.isEmpty() || !options.isEmpty()) {
                throw new SheafException(ErrorKind.INVALID, name + " takes no arguments");
            }
            return rows.get();
        };
    }
}
