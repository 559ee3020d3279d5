package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateExtent;
import dev.sheaf.datasource.csv.value.NumberExtent;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.EnumSet;
import java.util.HashMap;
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
        List<FileHabits> habits = files.stream().map(FileHabits::new).toList();
        var provedByDelimiter = new HashMap<String, Set<Convention>>();
        var byName = new LinkedHashMap<String, Builder>();
        for (int index = 0; index < files.size(); index++) {
            CsvFile file = files.get(index);
            Set<Convention> provedByTable = provedByDelimiter.computeIfAbsent(
                    habits.get(index).delimiter(), delimiter -> provedFor(delimiter, habits));
            for (int position = 0; position < file.names().size(); position++) {
                String name = file.names().get(position);
                var typer = new ColumnTyper(file, position, options.spelling(), habits.get(index), provedByTable);
                byName.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> new Builder(name))
                        .add(index, typer.decide(), file.evidence().get(position));
            }
        }
        requireTypedColumns(options.columns(), byName);
        return byName.values().stream().map(Builder::build).toList();
    }

    /** The decimal mark goes with the delimiter, so files that differ in the one say nothing of the other. */
    private static Set<Convention> provedFor(String delimiter, List<FileHabits> files) {
        Set<Convention> proved = EnumSet.noneOf(Convention.class);
        for (FileHabits file : files) {
            file.proved().stream()
                    .filter(convention -> file.delimiter().equals(delimiter) || convention.concernsDates())
                    .forEach(proved::add);
        }
        return proved;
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
        private final NumberExtent numbers = new NumberExtent();
        private final DateExtent dates = new DateExtent();
        private DataType type = DataType.NULL;
        private boolean isDetected = true;
        private long values;
        private long bytes;

        Builder(String name) {
            this.name = name;
        }

        void add(int file, ColumnReading reading, Evidence evidence) {
            readings.put(file, reading);
            if (evidence.kind() == Evidence.Kind.NUMBER) {
                numbers.add(evidence.numbers().extent(reading.spelling().decimal()));
            } else if (evidence.kind() == Evidence.Kind.DATE) {
                dates.add(evidence.dates().extent());
            }
            type = wider(type, reading.type());
            isDetected &= evidence.declared() == null;
            values += evidence.values();
            bytes += evidence.bytes();
        }

        TableColumn build() {
            DataType settled = holdingAll();
            if (!Casts.exists(DataType.VARCHAR, settled)) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED, "The column \"" + name + "\" cannot be read from CSV as " + settled);
            }
            return new TableColumn(new Field(name, settled), readings, values, bytes);
        }

        /** The common type does not always hold every value: DOUBLE lacks some BIGINTs, and TIMESTAMP_NS most dates. */
        private DataType holdingAll() {
            if (isDetected && type.isNumeric()) {
                return numbers.type();
            }
            if (isDetected && type.equals(DataType.TIMESTAMP_NS)) {
                return dates.type();
            }
            return type.equals(DataType.NULL) ? DataType.VARCHAR : type;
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
