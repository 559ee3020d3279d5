package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that write points in time in a format, and read them from one. */
public final class DateTexts {
    private static final Parameter PRINTABLE =
            Parameter.family("point or TIME", type -> Timeline.isPoint(type) || type.equals(TIME), TIMESTAMP);

    private DateTexts() {}

    public static List<Overload> functions() {
        return List.of(
                function("strftime", "As text, in a format of `%` codes.")
                        .takes(POINT)
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> ParsedArgument.of(call, 1, TimeFormat::forPrinting)
                                .canFail(call))
                        .inZone(new ZoneUse.Passed("strftime"))
                        .kernelFor(call -> print(call, 0, TimeFormat::forPrinting)),
                function("strftime", "The same, by the clocks of a zone.")
                        .takes(TIMESTAMPTZ, VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> ParsedArgument.of(call, 1, TimeFormat::forPrinting)
                                        .canFail(call)
                                || ZoneArgument.last(call).canFail(call))
                        .kernelFor(call -> print(call, 0, TimeFormat::forPrinting)),
                function("strftime", "The same, with the format first.")
                        .takes(VARCHAR)
                        .takes(POINT)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .inZone(call -> call.arguments().size() > 2 ? ZoneUse.NONE : new ZoneUse.Passed("strftime"))
                        .kernelFor(call -> print(call, 1, TimeFormat::forPrinting)),
                function("to_char", "As text, in a format of PostgreSQL's codes or of `%` codes.")
                        .alias("date_format")
                        .takes(PRINTABLE)
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .inZone(new ZoneUse.Passed("to_char"))
                        .kernelFor(call -> print(call, 0, NamedCodes::forPrinting)),
                function("to_char", "The same, by the clocks of a zone.")
                        .takes(TIMESTAMPTZ, VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .kernelFor(call -> print(call, 0, NamedCodes::forPrinting)),
                name("dayname", "The English name of the day of the week.", "%A"),
                name("monthname", "The English name of the month.", "%B"),
                function(
                                "strptime",
                                "From text, in the first format of `%` codes that fits. With `%z` or `%Z` it is a TIMESTAMPTZ.")
                        .takes(VARCHAR, VARCHAR)
                        .repeated()
                        .returns("timestamp", DateTexts::parsedType)
                        .inZone(call -> zoneOfFormats(call, "strptime_in_zone"))
                        .kernelFor(call -> new Reading(call, TimeFormat::forParsing, false).orFail()),
                function("try_strptime", "As `strptime`, but NULL for text that fits no format.")
                        .takes(VARCHAR, VARCHAR)
                        .repeated()
                        .returns("timestamp", DateTexts::parsedType)
                        .seesNulls()
                        .inZone(call -> zoneOfFormats(call, "try_strptime_in_zone"))
                        .kernelFor(call -> new Reading(call, TimeFormat::forParsing, false).orNull()),
                function("strptime_in_zone", "As `strptime`. The last argument is the zone of text that names none.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .repeated()
                        .returns(TIMESTAMPTZ)
                        .kernelFor(call -> new Reading(call, TimeFormat::forParsing, true).orFail()),
                function("try_strptime_in_zone", "The same for `try_strptime`.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .repeated()
                        .returns(TIMESTAMPTZ)
                        .seesNulls()
                        .kernelFor(call -> new Reading(call, TimeFormat::forParsing, true).orNull()),
                parsing("to_timestamp", "From text, in the first format of `to_char` that fits.", TIMESTAMPTZ),
                function(
                                "to_timestamp_in_zone",
                                "As `to_timestamp`. The last argument is the zone of text that names none.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .repeated()
                        .returns(TIMESTAMPTZ)
                        .kernelFor(call -> new Reading(call, NamedCodes::forParsing, true).orFail()),
                parsing("to_date", "The same, as the date that the text spells.", DATE),
                parsing("to_time", "The same, as the time that the text spells.", TIME));
    }

    private static Overload name(String name, String description, String code) {
        return function(name, description)
                .takes(POINT)
                .returns(VARCHAR)
                .neverFails()
                .inZone(ZoneUse.WALL_CLOCK)
                .kernelFor(call -> {
                    TimeFormat format = TimeFormat.forPrinting(code);
                    return textPerRow((in, row) -> format.print(longs(in[0])[row], call.type(0), TimeZone.UTC));
                });
    }

    private static Overload parsing(String name, String description, DataType result) {
        return function(name, description)
                .takes(VARCHAR, VARCHAR)
                .repeated()
                .returns(result)
                .inZone(new ZoneUse.Passed("to_timestamp_in_zone"))
                .kernelFor(call -> new Reading(call, NamedCodes::forParsing, false).orFail());
    }

    /** The point and the format are the first two arguments, and a third is the zone. */
    private static Kernel print(CallSite call, int point, Function<String, TimeFormat> compiler) {
        ParsedArgument<TimeFormat> formats = ParsedArgument.of(call, 1 - point, compiler);
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return textPerRow((in, row) -> formats.at(in, row)
                .print(longs(in[point])[row], call.type(point), in.length > 2 ? zones.at(in, row) : TimeZone.UTC));
    }

    private static DataType parsedType(List<Argument> arguments) {
        return arguments.stream().skip(1).anyMatch(DateTexts::namesInstant) ? TIMESTAMPTZ : TIMESTAMP;
    }

    private static ZoneUse zoneOfFormats(CallSite call, String function) {
        return call.arguments().stream().skip(1).allMatch(DateTexts::namesInstant)
                ? ZoneUse.NONE
                : new ZoneUse.Passed(function);
    }

    private static boolean namesInstant(Argument format) {
        Scalar codes = format.constant();
        try {
            return codes != null
                    && !codes.isNull()
                    && TimeFormat.forParsing(codes.asText()).namesInstant();
        } catch (SheafException _) {
            // A bad format fails when a row reaches it.
            return false;
        }
    }

    /** Reads the first argument in the formats that follow it. Belongs to one worker. */
    private static final class Reading {
        private final DataType result;
        private final ParsedArgument<List<TimeFormat>> formats;
        private final @Nullable ParsedArgument<TimeZone> zones;

        Reading(CallSite call, Function<String, TimeFormat> compiler, boolean endsInZone) {
            result = call.result();
            int[] positions = IntStream.range(1, call.arguments().size() - (endsInZone ? 1 : 0))
                    .toArray();
            formats = new ParsedArgument<>(
                    call, texts -> texts.stream().map(compiler).toList(), positions);
            zones = endsInZone ? ZoneArgument.last(call) : null;
        }

        Kernel orFail() {
            return longPerRow((in, row) -> read(in, row)
                    .orElseThrow(() -> KernelErrors.data("Cannot parse '" + textAt(in[0], row) + "' with the format "
                            + formats.at(in, row).stream()
                                    .map(format -> "'" + format + "'")
                                    .collect(Collectors.joining(" or ")))));
        }

        Kernel orNull() {
            return perRow((in, row, out) -> {
                OptionalLong ticks =
                        Stream.of(in).anyMatch(each -> each.isNull(row)) ? OptionalLong.empty() : read(in, row);
                if (ticks.isPresent()) {
                    longs(out)[row] = ticks.getAsLong();
                } else {
                    out.setNull(row);
                }
            });
        }

        private OptionalLong read(FlatVector[] arguments, int row) {
            String text = textAt(arguments[0], row);
            TimeZone zone = zones == null ? TimeZone.UTC : zones.at(arguments, row);
            for (TimeFormat format : formats.at(arguments, row)) {
                TimeFields fields = format.scan(text);
                OptionalLong ticks = fields == null ? OptionalLong.empty() : fields.ticks(result, zone);
                if (ticks.isPresent()) {
                    return ticks;
                }
            }
            return OptionalLong.empty();
        }
    }
}
