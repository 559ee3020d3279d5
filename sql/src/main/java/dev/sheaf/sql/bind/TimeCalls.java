package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.plan.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of dates and times that are other spellings of a cast, or of other functions. */
record TimeCalls(Binding binding) {
    private static final Set<String> NAMES = Set.of(
            "date",
            "to_date",
            "to_time",
            "to_timestamp",
            "to_timestamp_seconds",
            "to_timestamp_millis",
            "to_timestamp_micros",
            "to_timestamp_nanos",
            "to_unixtime",
            "from_unixtime",
            "age",
            "ago",
            "strptime",
            "try_strptime",
            "date_part",
            "datepart");

    static boolean covers(String name) {
        return NAMES.contains(name);
    }

    Expr bind(String name, List<Expr> arguments) {
        Expr rewritten = arguments.isEmpty() ? null : rewrite(name, arguments);
        return rewritten == null ? binding.calls().scalar(name, arguments) : rewritten;
    }

    private @Nullable Expr rewrite(String name, List<Expr> arguments) {
        Calls calls = binding.calls();
        Expr first = arguments.getFirst();
        boolean isLone = arguments.size() == 1;
        boolean isPoint = !isNumber(first);
        return switch (name) {
            case "date" -> isLone ? Conversions.cast(first, DataType.DATE) : null;
            case "to_date" -> isLone && isPoint ? Conversions.cast(first, DataType.DATE) : null;
            case "to_time" -> isLone ? Conversions.cast(first, DataType.TIME) : null;
            case "to_timestamp" -> isPoint ? instant(arguments) : null;
            case "to_timestamp_seconds" -> isPoint ? truncated("second", arguments) : null;
            case "to_timestamp_millis" -> isPoint ? truncated("millisecond", arguments) : null;
            case "to_timestamp_micros" -> isPoint ? wallClock(arguments) : null;
            case "to_timestamp_nanos" -> isPoint ? nanoseconds(arguments) : null;
            case "to_unixtime" ->
                calls.scalar(name, isPoint ? instant(arguments) : calls.scalar("to_timestamp", arguments));
            case "from_unixtime" ->
                arguments.size() == 2
                        ? calls.scalar("timezone", arguments.getLast(), calls.scalar("to_timestamp", first))
                        : null;
            case "age" -> isLone ? calls.scalar(name, sessionValue("current_date"), first) : null;
            case "ago" ->
                isLone
                        ? calls.scalar(
                                "-", sessionValue("current_timestamp"), Conversions.cast(first, DataType.INTERVAL))
                        : null;
            case "strptime", "try_strptime" ->
                arguments.size() == 2 ? withFormats(name, first, arguments.getLast()) : null;
            default -> arguments.size() == 2 ? fields(first, arguments.getLast()) : null;
        };
    }

    private static boolean isNumber(Expr expr) {
        return expr.type().isNumeric()
                || (expr instanceof Expr.Literal(Scalar text)
                        && text.type().equals(DataType.VARCHAR)
                        && Casts.converts(text, DataType.DOUBLE));
    }

    /** Of a point in time, or of text and any number of formats. */
    private Expr instant(List<Expr> arguments) {
        return arguments.size() == 1
                ? Conversions.cast(arguments.getFirst(), DataType.TIMESTAMPTZ)
                : binding.calls().scalar("to_timestamp", arguments);
    }

    /** Unlike a cast of text to TIMESTAMP, this heeds an offset. */
    private Expr wallClock(List<Expr> arguments) {
        Expr first = arguments.getFirst();
        return Conversions.cast(
                first.type().isLocalTime() && arguments.size() == 1 ? first : instant(arguments), DataType.TIMESTAMP);
    }

    private Expr truncated(String unit, List<Expr> arguments) {
        return binding.calls().scalar("date_trunc", Literals.text(unit), wallClock(arguments));
    }

    /** An instant has only microseconds, so the nanoseconds of text are read apart. */
    private Expr nanoseconds(List<Expr> arguments) {
        Expr first = arguments.getFirst();
        if (arguments.size() > 1 || !first.type().equals(DataType.VARCHAR)) {
            return Conversions.cast(arguments.size() > 1 ? wallClock(arguments) : first, DataType.TIMESTAMP_NS);
        }
        return Operands.in(operands -> {
            Supplier<Expr> text = operands.add(() -> first);
            Expr offset = binding.calls()
                    .scalar("-", wallClock(List.of(text.get())), Conversions.cast(text.get(), DataType.TIMESTAMP));
            return binding.calls().scalar("+", Conversions.cast(text.get(), DataType.TIMESTAMP_NS), offset);
        });
    }

    private @Nullable Expr withFormats(String name, Expr text, Expr formats) {
        List<Expr> each = constantTexts(formats);
        return each.isEmpty()
                ? null
                : binding.calls()
                        .scalar(
                                name,
                                Stream.concat(Stream.of(text), each.stream()).toList());
    }

    /** A list of fields gives a struct. */
    private @Nullable Expr fields(Expr list, Expr source) {
        List<Expr> names = constantTexts(list);
        if (names.isEmpty()) {
            return null;
        }
        return Operands.in(operands -> {
            Supplier<Expr> point = operands.add(() -> source);
            return new NestedValues(binding.calls())
                    .struct(
                            names.stream()
                                    .map(name -> Conversions.evaluate(name).asText())
                                    .toList(),
                            names.stream()
                                    .map(name -> binding.calls().scalar("date_part", name, point.get()))
                                    .toList());
        });
    }

    /** None unless it is a constant list of texts that are not NULL. */
    private static List<Expr> constantTexts(Expr list) {
        return list instanceof Expr.Literal(Scalar value)
                        && value.type().equals(DataType.list(DataType.VARCHAR))
                        && !value.isNull()
                        && value.elements().stream().noneMatch(Scalar::isNull)
                ? value.elements().stream().<Expr>map(Expr.Literal::new).toList()
                : List.of();
    }

    private Expr sessionValue(String name) {
        return Objects.requireNonNull(SessionValues.value(name, binding));
    }
}
