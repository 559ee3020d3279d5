package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One column of a table of files, which are merged by name.
 *
 * @param readings by the index of each file that has the column
 * @param values how many are not NULL
 * @param bytes the length of their text
 */
public record TableColumn(Field field, Map<Integer, ColumnReading> readings, long values, long bytes) {
    /** In the order in which the files first mention them. */
    public static List<TableColumn> of(List<CsvFile> files, CsvOptions options) {
        List<Set<Convention>> provedByFile =
                files.stream().map(ColumnTyper::provedBy).toList();
        Set<Convention> provedByTable = EnumSet.noneOf(Convention.class);
        provedByFile.forEach(provedByTable::addAll);
        var byName = new LinkedHashMap<String, Builder>();
        for (int index = 0; index < files.size(); index++) {
            CsvFile file = files.get(index);
            for (int position = 0; position < file.names().size(); position++) {
                String name = file.names().get(position);
                var typer = new ColumnTyper(file, position, options.spelling(), provedByFile.get(index), provedByTable);
                byName.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> new Builder(name))
                        .add(index, typer.decide(), file.evidence().get(position));
            }
        }
        requireTypedColumns(options.columns(), byName);
        return byName.values().stream().map(Builder::build).toList();
    }

    private static void requireTypedColumns(CsvOptions.Columns stated, Map<String, Builder> byName) {
        for (Field field : stated.namedTypes()) {
            if (!byName.containsKey(field.name().toLowerCase(Locale.ROOT))) {
                throw ReadOptions.invalid(
                        "types", "names the column " + field.name() + ", but the columns are " + byName.keySet());
            }
        }
        if (stated.leadingTypes().size() > byName.size()) {
            throw ReadOptions.invalid(
                    "types", "has " + stated.leadingTypes().size() + " types for " + byName.size() + " columns");
        }
    }

    private static final class Builder {
        private final String name;
        private final Map<Integer, ColumnReading> readings = new LinkedHashMap<>();
        private DataType type = DataType.NULL;
        private long values;
        private long bytes;

        Builder(String name) {
            this.name = name;
        }

        void add(int file, ColumnReading reading, Evidence evidence) {
            readings.put(file, reading);
            type = wider(type, reading.type());
            values += evidence.values();
            bytes += evidence.bytes();
        }

        TableColumn build() {
            DataType settled = type.equals(DataType.NULL) ? DataType.VARCHAR : type;
            if (!Casts.exists(DataType.VARCHAR, settled)) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED, "The column \"" + name + "\" cannot be read from CSV as " + settled);
            }
            return new TableColumn(new Field(name, settled), readings, values, bytes);
        }

        private static DataType wider(DataType left, DataType right) {
            if (left.equals(DataType.NULL) || right.equals(DataType.NULL)) {
                return left.equals(DataType.NULL) ? right : left;
            }
            boolean related = left.isNumeric() == right.isNumeric() && !left.isBytes() && !right.isBytes();
            DataType common = related ? Coercions.common(List.of(Argument.of(left), Argument.of(right))) : null;
            return Objects.requireNonNullElse(common, DataType.VARCHAR);
        }
    }
}
