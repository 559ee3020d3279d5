package dev.sheaf.exec.type;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Every type admits NULL. Precision and scale are zero except in decimals.
 *
 * @param children a list's element, a struct's fields, or a map's key and value; otherwise empty. None has a collation
 * @param detail the labels of an ENUM, or the collation of a VARCHAR that has one
 */
public record DataType(
        TypeKind kind,
        int precision,
        int scale,
        List<Field> children,
        @Nullable TypeDetail detail) {
    public static final int MAX_PRECISION = 38;
    /** Every decimal of at most this many digits fits 64 bits. */
    public static final int MAX_NARROW_PRECISION = 18;

    public static final DataType NULL = of(TypeKind.NULL);
    public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
    public static final DataType TINYINT = of(TypeKind.TINYINT);
    public static final DataType SMALLINT = of(TypeKind.SMALLINT);
    public static final DataType INTEGER = of(TypeKind.INTEGER);
    public static final DataType BIGINT = of(TypeKind.BIGINT);
    public static final DataType REAL = of(TypeKind.REAL);
    public static final DataType DOUBLE = of(TypeKind.DOUBLE);
    public static final DataType DATE = of(TypeKind.DATE);
    public static final DataType TIME = of(TypeKind.TIME);
    public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final DataType TIMESTAMP_NS = of(TypeKind.TIMESTAMP_NS);
    public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
    public static final DataType INTERVAL = of(TypeKind.INTERVAL);
    public static final DataType VARCHAR = of(TypeKind.VARCHAR);
    public static final DataType JSON = of(TypeKind.JSON);
    public static final DataType BLOB = of(TypeKind.BLOB);
    public static final DataType UUID = of(TypeKind.UUID);

    /** Keeps whatever recurses over a type within the stack. */
    public static final int MAX_DEPTH = 100;

    private static final int MAX_FIELDS = 100_000;

    public DataType {
        var _ = countFields(children, 1);
        if (!children.isEmpty()
                && children.stream().anyMatch(child -> child.type().collation() != null)) {
            children = mapTypes(children, DataType::uncollated);
        }
    }

    public DataType(TypeKind kind, int precision, int scale, List<Field> children) {
        this(kind, precision, scale, children, null);
    }

    private static List<Field> mapTypes(List<Field> fields, UnaryOperator<DataType> mapper) {
        return fields.stream()
                .map(field -> new Field(field.name(), mapper.apply(field.type())))
                .toList();
    }

    /** Stops at the limits, since a struct of two fields of the type before it doubles with each level. */
    private static int countFields(List<Field> children, int depth) {
        int count = 0;
        for (Field child : children) {
            if (depth > MAX_DEPTH) {
                throw new SheafException(
                        ErrorKind.RESOURCE, "A type is nested too deeply: the limit is " + MAX_DEPTH + " levels");
            }
            count += 1 + countFields(child.type().children, depth + 1);
            if (count > MAX_FIELDS) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "A type is too large: the limit is " + MAX_FIELDS + " fields at all levels");
            }
        }
        return count;
    }

    private static DataType of(TypeKind kind) {
        return new DataType(kind, 0, 0, List.of());
    }

    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "DECIMAL(" + precision + "," + scale + ") is not a type: the precision must be 1 to "
                            + MAX_PRECISION + " and the scale 0 to the precision");
        }
        return new DataType(TypeKind.DECIMAL, precision, scale, List.of());
    }

    public static DataType enumOf(List<String> labels) {
        return new DataType(TypeKind.ENUM, 0, 0, List.of(), new EnumLabels(labels));
    }

    public static DataType collated(Collation collation) {
        return new DataType(TypeKind.VARCHAR, 0, 0, List.of(), collation);
    }

    public static DataType list(DataType element) {
        return new DataType(TypeKind.LIST, 0, 0, List.of(new Field("element", element)));
    }

    public static DataType struct(List<Field> fields) {
        if (fields.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A struct needs at least one field");
        }
        var names = new HashSet<String>();
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw new SheafException(ErrorKind.INVALID, "A struct cannot have two fields named " + field.name());
            }
        }
        return new DataType(TypeKind.STRUCT, 0, 0, List.copyOf(fields));
    }

    /** The struct of a row value, whose fields have PostgreSQL's names: f1, f2 and so on. */
    public static DataType row(List<DataType> types) {
        return struct(IntStream.range(0, types.size())
                .mapToObj(i -> new Field("f" + (i + 1), types.get(i)))
                .toList());
    }

    public static DataType map(DataType key, DataType value) {
        return new DataType(TypeKind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
    }

    /** Those of an ENUM. */
    public EnumLabels labels() {
        return (EnumLabels) Objects.requireNonNull(detail);
    }

    public @Nullable Collation collation() {
        return detail instanceof Collation collation ? collation : null;
    }

    public DataType uncollated() {
        return detail instanceof Collation ? VARCHAR : this;
    }

    /** The type in which files and Arrow hold its values: without a collation, and with VARCHAR for every ENUM. */
    public DataType portable() {
        if (children.isEmpty()) {
            return detail == null ? this : VARCHAR;
        }
        return new DataType(kind, 0, 0, mapTypes(children, DataType::portable));
    }

    public DataType child(int index) {
        return children.get(index).type();
    }

    /** The position of the child of that name, in another case if need be, or -1. */
    public int indexOf(String name) {
        int found = -1;
        for (int i = children.size() - 1; i >= 0; i--) {
            if (children.get(i).name().equals(name)) {
                return i;
            }
            found = children.get(i).name().equalsIgnoreCase(name) ? i : found;
        }
        return found;
    }

    /** The type of a list's elements, or of a map's, which are (key, value) structs. */
    public DataType element() {
        return kind == TypeKind.MAP ? new DataType(TypeKind.STRUCT, 0, 0, children) : child(0);
    }

    public boolean isNested() {
        return kind == TypeKind.LIST || kind == TypeKind.STRUCT || kind == TypeKind.MAP;
    }

    public boolean isInteger() {
        return switch (kind) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> true;
            default -> false;
        };
    }

    public boolean isDecimal() {
        return kind == TypeKind.DECIMAL;
    }

    public boolean isFloating() {
        return kind == TypeKind.REAL || kind == TypeKind.DOUBLE;
    }

    public boolean isNumeric() {
        return isInteger() || isDecimal() || isFloating();
    }

    /** Whether it is a date or a timestamp in no zone. */
    public boolean isLocalTime() {
        return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMP_NS;
    }

    /** Whether values are UTF-8. */
    public boolean isText() {
        return kind == TypeKind.VARCHAR || kind == TypeKind.JSON;
    }

    /** Whether values vary in size, and a {@link Scalar} has them as bytes. All others have a fixed width. */
    public boolean isBytes() {
        return isText() || kind == TypeKind.BLOB || kind == TypeKind.UUID || isNested();
    }

    /** Whether values that are equal cannot be told apart, as the two zeros can, or a month and 30 days. */
    public boolean isIdenticalIfEqual() {
        return !isFloating()
                && kind != TypeKind.INTERVAL
                && children.stream().allMatch(child -> child.type().isIdenticalIfEqual());
    }

    /** Whether the stored bits, read as a signed integer, already compare as the values do. */
    public boolean comparesAsInteger() {
        return !isBytes() && !isFloating() && kind != TypeKind.INTERVAL;
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case LIST -> element() + "[]";
            case STRUCT ->
                children.stream().map(DataType::declaration).collect(Collectors.joining(", ", "STRUCT(", ")"));
            case MAP -> "MAP(" + child(0) + ", " + child(1) + ")";
            case ENUM -> labels().toString();
            default -> detail == null ? kind.name() : kind + " COLLATE " + detail;
        };
    }

    private static String declaration(Field field) {
        String name = field.name();
        return (name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"') + " " + field.type();
    }
}
