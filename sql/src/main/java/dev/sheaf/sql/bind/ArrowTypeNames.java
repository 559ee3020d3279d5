package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Arrow's types as DataFusion spells them, for {@code arrow_cast} and {@code arrow_typeof}. */
final class ArrowTypeNames {
    private static final Pattern FORM = Pattern.compile("(\\w+)(?:\\((.*)\\))?");

    /** What stands before the type of a list's elements or a dictionary's values: a size, or the type of the keys. */
    private static final Pattern LEAD = Pattern.compile("^\\w+ *(,| x ) *");

    private static final int MAX_LENGTH = 1000;

    private ArrowTypeNames() {}

    /** The SQL type that holds the same values. Arrow's layouts of one type, such as Utf8 and LargeUtf8, are all that type. */
    static String inSql(String arrowType) {
        Matcher form = FORM.matcher(arrowType.strip());
        if (arrowType.length() > MAX_LENGTH || !form.matches()) {
            throw unknown(arrowType);
        }
        String inside = Objects.requireNonNullElse(form.group(2), "");
        return switch (form.group(1)) {
            case "Boolean" -> "BOOLEAN";
            case "Int8" -> "TINYINT";
            case "Int16", "Int32", "Int64", "UInt8", "UInt16", "UInt32", "UInt64" -> form.group(1);
            case "Float32" -> "REAL";
            case "Float64" -> "DOUBLE";
            case "Decimal32", "Decimal64", "Decimal128", "Decimal256" -> {
                if (!inside.matches(" *\\d+ *, *\\d+ *")) {
                    throw unknown(arrowType);
                }
                yield "DECIMAL(" + inside + ")";
            }
            case "Utf8", "LargeUtf8", "Utf8View" -> "VARCHAR";
            case "Binary", "LargeBinary", "BinaryView", "FixedSizeBinary" -> "BLOB";
            case "Date32", "Date64" -> "DATE";
            case "Time32", "Time64" -> "TIME";
            case "Timestamp" -> timestamp(inside);
            case "Interval", "Duration" -> "INTERVAL";
            case "Dictionary" -> inSql(LEAD.matcher(inside).replaceFirst(""));
            case "List", "LargeList", "ListView", "LargeListView" -> inSql(inside) + "[]";
            case "FixedSizeList" -> inSql(LEAD.matcher(inside).replaceFirst("")) + "[]";
            default -> throw unknown(arrowType);
        };
    }

    private static String timestamp(String parameters) {
        if (parameters.contains("\"")) {
            return "TIMESTAMPTZ";
        }
        return switch (parameters.split(",", -1)[0].strip()) {
            case "s", "Second" -> "TIMESTAMP_S";
            case "ms", "Millisecond" -> "TIMESTAMP_MS";
            case "us", "µs", "Microsecond" -> "TIMESTAMP";
            case "ns", "Nanosecond" -> "TIMESTAMP_NS";
            default -> throw unknown("Timestamp(" + parameters + ")");
        };
    }

    private static SheafException unknown(String arrowType) {
        return Errors.unsupported("The Arrow type " + Errors.quote(arrowType));
    }

    /** The type in which a result has such values. */
    static String of(DataType type) {
        return switch (type.kind()) {
            case NULL -> "Null";
            case BOOLEAN -> "Boolean";
            case TINYINT -> "Int8";
            case SMALLINT -> "Int16";
            case INTEGER -> "Int32";
            case BIGINT -> "Int64";
            case REAL -> "Float32";
            case DOUBLE -> "Float64";
            case DECIMAL -> "Decimal128(" + type.precision() + ", " + type.scale() + ")";
            case DATE -> "Date32";
            case TIME -> "Time64(µs)";
            case TIMESTAMP -> "Timestamp(µs)";
            case TIMESTAMP_NS -> "Timestamp(ns)";
            case TIMESTAMPTZ -> "Timestamp(µs, \"UTC\")";
            case INTERVAL -> "Interval(MonthDayNano)";
            case BLOB -> "Binary";
            case UUID -> "FixedSizeBinary(16)";
            case LIST -> "List(" + of(type.element()) + ")";
            case MAP -> "Map(" + of(type.child(0)) + ", " + of(type.child(1)) + ")";
            case STRUCT ->
                type.children().stream()
                        .map(field -> Errors.quote(field.name()) + ": " + of(field.type()))
                        .collect(Collectors.joining(", ", "Struct(", ")"));
            default -> "Utf8";
        };
    }
}
