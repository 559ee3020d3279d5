package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values of each type at which functions tend to go wrong. */
public final class EdgeValues {
    private static final Map<DataType, List<Scalar>> VALUES = new LinkedHashMap<>();

    static {
        add(DataType.BOOLEAN, "false|true");
        add(DataType.TINYINT, "-128|-1|0|1|127");
        add(DataType.INTEGER, "-2147483648|-3|-1|0|1|2|12|2147483647");
        add(DataType.BIGINT, "-9223372036854775808|-2|-1|0|1|3|64|2024|9223372036854775807");
        add(DataType.decimal(3, 3), "-0.999|-0.5|0|0.001|0.999");
        add(DataType.decimal(15, 2), "-9999999999999.99|-2.5|0|0.01|1|9999999999999.99");
        add(DataType.decimal(38, 0), "-" + "9".repeat(38) + "|-1|0|9223372036854775808|" + "9".repeat(38));
        add(DataType.decimal(38, 30), "-99999999." + "9".repeat(30) + "|0|1e-30|0.5|99999999." + "9".repeat(30));
        add(DataType.REAL, "-inf|-3.4e38|-1.5|-0.0|0|1e-40|1.1|3.4e38|inf|nan");
        add(DataType.DOUBLE, "-inf|-1.7e308|-2.5|-0.0|0|4.9e-324|0.5|1|9.3e18|1.7e308|inf|nan");
        add(DataType.DATE, "-280000-03-01|0001-12-31 (BC)|1969-12-31|2024-01-30|2024-01-31|2024-02-29|290000-12-31");
        add(DataType.TIME, "00:00|12:30:15.5|23:59:59.999999");
        String usual = "|1969-12-31 23:59:59.999999|2024-01-30 12:00|2024-01-31 01:00|";
        add(DataType.TIMESTAMP, "-280000-03-01" + usual + "290000-12-31 23:00");
        add(DataType.TIMESTAMPTZ, "-280000-03-01" + usual + "290000-12-31 23:00");
        add(DataType.TIMESTAMP_NS, "1677-09-21 00:12:44" + usual + "2262-04-11 23:47:16.854775807");
        add(DataType.INTERVAL, "-2147483648 months|-1 day 1 us|0|90 min|1 month|31 days|9223372036854775807 us");
        add(DataType.VARCHAR, "| a |%|a_%\\|(|é😀e|g|12.5|year|week|hour|Asia/Tokyo|%Y-%m-%d|2024-02-29");
        add(DataType.BLOB, "|\\x00|a\\xFF");
        add(DataType.UUID, "00000000-0000-0000-0000-000000000000|ffffffff-0000-4000-8000-0000000000ff");
        add(DataType.list(DataType.INTEGER), "[]|[NULL]|[-1]|[3, NULL, 3]|[2147483647, 1]");
        add(DataType.list(DataType.BOOLEAN), "[]|[NULL]|[true, false, true]");
        add(DataType.list(DataType.VARCHAR), "[]|[NULL]|[g]|[year, g]");
        add(DataType.list(DataType.list(DataType.VARCHAR)), "[]|[[], NULL]|[[a, ''], ['b,c']]");
        add(DataType.map(DataType.VARCHAR, DataType.DOUBLE), "{}|{g=NULL}|{year=nan, g=1.5}");
        add(
                DataType.list(
                        DataType.struct(List.of(new Field("g", DataType.DATE), new Field("b", DataType.BOOLEAN)))),
                "[]|[NULL]|[{'g': 2024-02-29}]");
        add(DataType.struct(List.of(new Field("g", DataType.INTERVAL))), "{'g': NULL}|{'g': 1 month}");
    }

    private EdgeValues() {}

    private static void add(DataType type, String texts) {
        VALUES.put(
                type,
                Stream.of(texts.split("\\|", -1))
                        .map(text -> KernelRun.cast(Scalar.ofText(text), type))
                        .sorted()
                        .toList());
    }

    public static List<DataType> types() {
        return List.copyOf(VALUES.keySet());
    }

    /** In ascending order. */
    public static List<Scalar> of(DataType type) {
        if (type.kind() == TypeKind.ENUM) {
            return IntStream.range(0, type.labels().all().size())
                    .mapToObj(position -> Scalar.ofLong(type, position))
                    .toList();
        }
        return Objects.requireNonNull(VALUES.get(type));
    }
}
