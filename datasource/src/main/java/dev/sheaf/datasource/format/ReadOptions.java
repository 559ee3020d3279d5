package dev.sheaf.datasource.format;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The named arguments of {@code read_<format>}, or the options of {@code COPY ... FROM}, which all arrive as text.
 *
 * @param values by their names in lower case
 * @param target for {@code COPY ... FROM}, the columns that are being filled, and otherwise none. A format that stores
 *     no types can parse its values as these. The caller converts whatever still differs.
 * @param typeNames reads SQL's names of types, which lists and structs among the values give as text
 */
public record ReadOptions(Map<String, Scalar> values, List<Field> target, Function<String, DataType> typeNames) {
    public static final ReadOptions NONE = ofText(Map.of(), List.of());

    /** The options of every format. They concern the files' paths, so a format never sees them. */
    public static final List<String> OF_PATHS =
            List.of("filename", "hive_partitioning", "hive_types", "hive_types_autocast");

    public static ReadOptions ofText(Map<String, String> options, List<Field> target) {
        var values = new LinkedHashMap<String, Scalar>();
        options.forEach((name, value) -> values.put(name, Scalar.ofText(value)));
        return new ReadOptions(values, target, name -> {
            throw new IllegalStateException("Options that are all text cannot name the type " + name);
        });
    }

    /** Fails on an option that is not among {@code known}. */
    public void requireKnown(String format, List<String> known) {
        requireAmong(format, Stream.concat(known.stream(), OF_PATHS.stream()).toList());
    }

    /** The options of {@code COPY ... TO}, for a writer to read in the same way. They must be among {@code known}. */
    public static ReadOptions ofWriter(String format, Map<String, String> given, List<String> known) {
        ReadOptions options = ofText(given, List.of());
        options.requireAmong(format, known);
        return options;
    }

    /** As {@link #requireKnown}, for a reader that has none of the options on paths. */
    public void requireAmong(String format, List<String> known) {
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                String choices = known.isEmpty() ? "it has none" : "the options are " + String.join(", ", known);
                throw new SheafException(ErrorKind.INVALID, "Unknown " + format + " option " + name + ": " + choices);
            }
        }
    }

    public ReadOptions without(String... names) {
        var rest = new LinkedHashMap<>(values);
        Arrays.stream(names).forEach(rest::remove);
        return new ReadOptions(rest, target, typeNames);
    }

    /** The option that goes by any one of {@code names}. */
    public Optional<Scalar> get(String... names) {
        List<String> given = Arrays.stream(names).filter(values::containsKey).toList();
        if (given.size() > 1) {
            throw new SheafException(
                    ErrorKind.INVALID, "The options " + String.join(" and ", given) + " mean the same: give only one");
        }
        Optional<Scalar> value = given.stream().findFirst().map(values::get);
        if (value.filter(Scalar::isNull).isPresent()) {
            throw invalid(given.getFirst(), "cannot be NULL");
        }
        return value;
    }

    public Optional<String> text(String... names) {
        return get(names).map(TextForms::format);
    }

    /** A list's elements as text, or the one value that stands in its place. */
    public Optional<List<String>> texts(String... names) {
        return get(names)
                .map(value -> value.type().kind() == TypeKind.LIST
                        ? value.elements().stream().map(TextForms::format).toList()
                        : List.of(TextForms.format(value)));
    }

    public Optional<Boolean> flag(String... names) {
        return text(names).map(text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1", "on" -> true;
            case "false", "0", "off" -> false;
            default -> throw invalid(names[0], "must be true or false, not '" + text + "'");
        });
    }

    /** A whole number that is not negative. */
    public Optional<Integer> count(String... names) {
        return text(names).map(text -> {
            if (!text.matches("[0-9]{1,9}")) {
                throw invalid(names[0], "must be a whole number from 0 to 999999999, not '" + text + "'");
            }
            return Integer.parseInt(text);
        });
    }

    /** Names and types, as in <code>{'id': 'INTEGER'}</code>, or none if the option is not given. */
    public List<Field> columns(String... names) {
        Scalar value = get(names).orElse(null);
        if (value == null) {
            return List.of();
        }
        if (value.type().kind() != TypeKind.STRUCT) {
            throw invalid(names[0], "must give names and types, as in {'id': 'INTEGER', 'sold': 'DATE'}");
        }
        List<Scalar> types = value.elements();
        return IntStream.range(0, types.size())
                .mapToObj(i -> new Field(
                        value.type().children().get(i).name(), typeNames.apply(TextForms.format(types.get(i)))))
                .toList();
    }

    public static SheafException invalid(String option, String complaint) {
        return new SheafException(ErrorKind.INVALID, "The option " + option + " " + complaint);
    }
}
