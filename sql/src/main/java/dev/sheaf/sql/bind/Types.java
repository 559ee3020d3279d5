package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Collation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.sql.parser.SqlParser.CollationContext;
import dev.sheaf.sql.parser.SqlParser.ColumnConstraintContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionContext;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.ScalarTypeContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.SqlParser.TypedLiteralContext;
import dev.sheaf.sql.parser.SqlParser.ZoneContext;
import dev.sheaf.sql.parser.Syntax;
import java.math.BigInteger;
import java.util.Arrays;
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
            "bignum", "varint", "geometry", "bitstring", "jsonb", "bit", "timetz", "variant", "serial", "bigserial");

    private Types() {}

    private static Map<String, DataType> byName() {
        var types = new LinkedHashMap<String, DataType>();
        BiConsumer<DataType, List<String>> spell = (type, names) -> names.forEach(name -> types.put(name, type));
        spell.accept(DataType.BOOLEAN, List.of("boolean", "bool", "logical"));
        spell.accept(DataType.TINYINT, List.of("tinyint", "int1"));
        spell.accept(DataType.SMALLINT, List.of("smallint", "int2", "int16", "short"));
        spell.accept(DataType.INTEGER, List.of("integer", "int", "int4", "int32", "signed"));
        spell.accept(DataType.BIGINT, List.of("bigint", "int8", "long", "int64"));
        spell.accept(DataType.decimal(DEFAULT_PRECISION, DEFAULT_SCALE), List.of("decimal", "numeric", "dec"));
        spell.accept(DataType.decimal(DataType.MAX_PRECISION, 0), List.of("hugeint", "int128"));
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
        spell.accept(DataType.UUID, List.of("uuid", "guid"));
        for (UnsignedType unsigned : UnsignedType.values()) {
            spell.accept(unsigned.holder(), unsigned.names());
        }
        return types;
    }

    static boolean isBuiltIn(String name) {
        return BY_NAME.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** The type of a column, whose COLLATE may come among its constraints. */
    static DataType ofColumn(ColumnDefinitionContext syntax, Binding binding) {
        DataType type = of(syntax.type(), binding);
        for (ColumnConstraintContext constraint : syntax.columnConstraint()) {
            type = collated(type, constraint.collation());
        }
        return type;
    }

    /** Without a {@code binding}, only the built-in types have names. */
    static DataType of(TypeContext syntax, @Nullable Binding binding) {
        List<DataType> children =
                syntax.type().stream().map(child -> of(child, binding)).toList();

        DataType type;
        if (syntax.STRUCT() != null || syntax.ROW() != null) {
            type = DataType.struct(IntStream.range(0, children.size())
                    .mapToObj(i -> new Field(Name.of(syntax.label(i)).text(), children.get(i)))
                    .toList());
        } else if (syntax.ENUM() != null) {
            type = DataType.enumOf(syntax.STRING().stream().map(Syntax::string).toList());
        } else {
            type = syntax.MAP() != null
                    ? DataType.map(children.getFirst(), children.getLast())
                    : collated(of(syntax.scalarType(), binding), syntax.collation());
        }
        for (int lists = syntax.listSuffix().size(); lists > 0; lists--) {
            type = DataType.list(type);
        }
        return type;
    }

    private static DataType of(ScalarTypeContext syntax, @Nullable Binding binding) {
        String name = spelling(syntax);
        String schema = syntax.schema == null || binding == null
                ? null
                : new TableNames(binding).schemaOrCatalog(List.of(Name.of(syntax.schema)));
        DataType type = named(schema, name, binding);
        return withParameters(name, type, syntax.INTEGER(), syntax);
    }

    private static String spelling(ScalarTypeContext syntax) {
        return spelling(syntax.name, syntax.PRECISION(), syntax.VARYING(), syntax.zone(), syntax.UNSIGNED());
    }

    /** How many bits the type has if it is an unsigned integer, and otherwise zero. */
    static int unsignedBits(ScalarTypeContext syntax) {
        String name = spelling(syntax);
        return Arrays.stream(UnsignedType.values())
                .filter(type -> type.names().contains(name))
                .mapToInt(UnsignedType::bits)
                .findFirst()
                .orElse(0);
    }

    private static DataType collated(DataType type, @Nullable CollationContext syntax) {
        if (syntax == null) {
            return type;
        }
        if (type.kind() != TypeKind.VARCHAR) {
            throw Errors.invalid("Only text has a collation, and " + type + " does not");
        }
        return DataType.collated(collation(syntax));
    }

    static Collation collation(CollationContext syntax) {
        boolean ignoresCase = false;
        boolean ignoresAccents = false;
        for (IdentifierContext part : syntax.identifier()) {
            switch (Name.of(part).lowerCase()) {
                case "nocase" -> ignoresCase = true;
                case "noaccent" -> ignoresAccents = true;
                case "binary", "c", "posix", "ucs_basic", "default" -> {}
                default ->
                    throw new SheafException(
                            ErrorKind.UNSUPPORTED,
                            "The collation " + Name.of(part)
                                    + " is not supported: the collations are NOCASE, NOACCENT and \"C\"");
            }
        }
        return new Collation(ignoresCase, ignoresAccents);
    }

    private static DataType withParameters(
            String name, DataType type, List<TerminalNode> numbers, ParserRuleContext syntax) {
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

    static DataType of(TypedLiteralContext syntax, Binding binding) {
        String name = spelling(syntax.word(), syntax.PRECISION(), syntax.zone());
        return withParameters(name, named(null, name, binding), syntax.INTEGER(), syntax);
    }

    /** The digits after the second, if the type is a time or a timestamp whose spelling limits them. */
    static OptionalInt secondDigits(ScalarTypeContext syntax) {
        return secondDigits(Name.of(syntax.name).lowerCase(), syntax.INTEGER());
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

    private static DataType named(@Nullable String schema, String name, @Nullable Binding binding) {
        DataType type = BY_NAME.get(name);
        if (type != null) {
            return type;
        }
        QualifiedName defined =
                binding == null ? null : new DefinedNames(binding).find(schema, name, QualifiedName.Space.TYPE);
        if (binding != null && defined != null) {
            return binding.catalog().definitions().type(defined).orElseThrow();
        }
        if (UNSUPPORTED.contains(name) || name.equals("time with time zone")) {
            throw Errors.unsupported("The type " + name.toUpperCase(Locale.ROOT));
        }
        throw binding == null
                ? Errors.unknown("type", name, BY_NAME.keySet())
                : new DefinedNames(binding).unknown("type", name, QualifiedName.Space.TYPE, BY_NAME.keySet());
    }

    static int parameter(TerminalNode digits) {
        var value = new BigInteger(digits.getText().replace("_", ""));
        return value.min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue();
    }
}
