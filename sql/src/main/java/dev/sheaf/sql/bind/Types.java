package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.sql.parser.SqlParser.ScalarTypeContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.SqlParser.TypedLiteralContext;
import dev.sheaf.sql.parser.SqlParser.ZoneContext;
import dev.sheaf.sql.parser.Syntax;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The spellings of types. */
final class Types {
    private static final Map<String, DataType> BY_NAME = byName();
    private static final int DEFAULT_PRECISION = 18;
    private static final int DEFAULT_SCALE = 3;
    private static final int REAL_MANTISSA_BITS = 24;
    private static final int MILLISECOND_DIGITS = 3;
    private static final int MICROSECOND_DIGITS = 6;
    private static final int NANOSECOND_DIGITS = 9;

    private static final Set<String> UNSUPPORTED = Set.of(
            "uhugeint",
            "utinyint",
            "usmallint",
            "uinteger",
            "ubigint",
            "jsonb",
            "bit",
            "timetz",
            "serial",
            "bigserial",
            "enum");

    private Types() {}

    private static Map<String, DataType> byName() {
        var types = new LinkedHashMap<String, DataType>();
        BiConsumer<DataType, List<String>> spell = (type, names) -> names.forEach(name -> types.put(name, type));
        spell.accept(DataType.BOOLEAN, List.of("boolean", "bool"));
        spell.accept(DataType.TINYINT, List.of("tinyint", "int1"));
        spell.accept(DataType.SMALLINT, List.of("smallint", "int2"));
        spell.accept(DataType.INTEGER, List.of("integer", "int", "int4"));
        spell.accept(DataType.BIGINT, List.of("bigint", "int8", "long"));
        spell.accept(DataType.decimal(DEFAULT_PRECISION, DEFAULT_SCALE), List.of("decimal", "numeric", "dec"));
        spell.accept(DataType.decimal(DataType.MAX_PRECISION, 0), List.of("hugeint"));
        spell.accept(DataType.REAL, List.of("real", "float", "float4"));
        spell.accept(DataType.DOUBLE, List.of("double", "double precision", "float8"));
        spell.accept(DataType.DATE, List.of("date"));
        spell.accept(DataType.TIME, List.of("time", "time without time zone"));
        spell.accept(DataType.TIMESTAMP, List.of("timestamp", "timestamp without time zone", "datetime"));
        spell.accept(DataType.TIMESTAMP, List.of("timestamp_s", "timestamp_ms", "timestamp_us"));
        spell.accept(DataType.TIMESTAMP_NS, List.of("timestamp_ns"));
        spell.accept(DataType.TIMESTAMPTZ, List.of("timestamptz", "timestamp with time zone"));
        spell.accept(DataType.INTERVAL, List.of("interval"));
        spell.accept(DataType.VARCHAR, List.of("varchar", "text", "string", "char", "character", "bpchar"));
        spell.accept(DataType.VARCHAR, List.of("nvarchar", "character varying", "char varying"));
        spell.accept(DataType.BLOB, List.of("blob", "bytea", "binary", "varbinary"));
        spell.accept(DataType.JSON, List.of("json"));
        spell.accept(DataType.UUID, List.of("uuid"));
        return types;
    }

    static DataType of(TypeContext syntax) {
        List<DataType> children = syntax.type().stream().map(Types::of).toList();
        if (syntax.ENUM() != null || syntax.collation() != null) {
            throw Errors.unsupported(syntax.ENUM() != null ? "ENUM" : "COLLATE");
        }
        DataType type;
        if (syntax.STRUCT() != null || syntax.ROW() != null) {
            type = DataType.struct(IntStream.range(0, children.size())
                    .mapToObj(i -> new Field(Name.of(syntax.label(i)).text(), children.get(i)))
                    .toList());
        } else {
            type = syntax.MAP() != null
                    ? DataType.map(children.getFirst(), children.getLast())
                    : of(syntax.scalarType());
        }
        for (int lists = syntax.listSuffix().size(); lists > 0; lists--) {
            type = DataType.list(type);
        }
        return type;
    }

    private static DataType of(ScalarTypeContext syntax) {
        if (syntax.UNSIGNED() != null || syntax.schema != null) {
            throw Errors.unsupported("The type " + Syntax.source(syntax));
        }
        String name = spelling(syntax.name, syntax.PRECISION(), syntax.VARYING(), syntax.zone());
        return withParameters(name, syntax.INTEGER(), syntax);
    }

    private static DataType withParameters(String name, List<TerminalNode> numbers, ParserRuleContext syntax) {
        DataType type = named(name);
        List<Integer> parameters = numbers.stream().map(Types::parameter).toList();
        if (parameters.isEmpty()) {
            return type;
        }
        int first = parameters.getFirst();
        if (type.isDecimal()) {
            return DataType.decimal(first, parameters.size() > 1 ? parameters.getLast() : 0);
        }
        DataType sized = parameters.size() > 1 ? null : sized(name, type, first);
        if (sized == null) {
            throw Errors.unsupported("The type " + Syntax.source(syntax));
        }
        return sized;
    }

    static DataType of(TypedLiteralContext syntax) {
        return withParameters(spelling(syntax.word(), syntax.PRECISION(), syntax.zone()), syntax.INTEGER(), syntax);
    }

    /** The digits after the second, if the type is a time or a timestamp whose spelling limits them. */
    static OptionalInt secondDigits(TypeContext syntax) {
        ScalarTypeContext scalar = syntax.scalarType();
        return scalar == null || !syntax.listSuffix().isEmpty()
                ? OptionalInt.empty()
                : secondDigits(Name.of(scalar.name).lowerCase(), scalar.INTEGER());
    }

    static OptionalInt secondDigits(TypedLiteralContext syntax) {
        return secondDigits(Name.of(syntax.word()).lowerCase(), syntax.INTEGER());
    }

    private static OptionalInt secondDigits(String name, List<TerminalNode> numbers) {
        return switch (name) {
            case "timestamp_s" -> OptionalInt.of(0);
            case "timestamp_ms" -> OptionalInt.of(MILLISECOND_DIGITS);
            case "timestamp", "timestamptz", "datetime", "time" ->
                numbers.stream()
                        .mapToInt(Types::parameter)
                        .filter(digits -> digits != MICROSECOND_DIGITS && digits != NANOSECOND_DIGITS)
                        .findFirst();
            default -> OptionalInt.empty();
        };
    }

    private static @Nullable DataType sized(String name, DataType type, int size) {
        if (name.equals("float")) {
            return size <= REAL_MANTISSA_BITS ? DataType.REAL : DataType.DOUBLE;
        }
        return switch (type.kind()) {
            case VARCHAR, BLOB -> type;
            case TIMESTAMP, TIMESTAMPTZ, TIME -> {
                if (size <= MICROSECOND_DIGITS) {
                    yield name.startsWith("timestamp_") ? null : type;
                }
                yield size <= NANOSECOND_DIGITS && type.equals(DataType.TIMESTAMP) ? DataType.TIMESTAMP_NS : null;
            }
            default -> null;
        };
    }

    private static String spelling(ParserRuleContext first, @Nullable ParseTree... rest) {
        var words = new StringJoiner(" ").add(Name.of(first).text());
        for (ParseTree part : rest) {
            if (part instanceof ZoneContext zone) {
                words.add(zone.start.getText()).add("time zone");
            } else if (part != null) {
                words.add(part.getText());
            }
        }
        return words.toString().toLowerCase(Locale.ROOT);
    }

    private static DataType named(String name) {
        DataType type = BY_NAME.get(name);
        if (type != null) {
            return type;
        }
        if (UNSUPPORTED.contains(name) || name.equals("time with time zone")) {
            throw Errors.unsupported("The type " + name.toUpperCase(Locale.ROOT));
        }
        throw Errors.unknown("type", name, BY_NAME.keySet());
    }

    private static int parameter(TerminalNode digits) {
        var value = new BigInteger(digits.getText().replace("_", ""));
        return value.min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue();
    }
}
