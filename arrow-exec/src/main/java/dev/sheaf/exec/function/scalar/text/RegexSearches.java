package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that count and locate the matches of a regular expression, or give all the groups of one. */
public final class RegexSearches {
    private static final Parameter GROUP_NAMES =
            new Parameter("names", argument -> argument.type().equals(DataType.list(VARCHAR)) ? argument.type() : null);

    private static final Pattern SPECIAL = Pattern.compile("[\\p{ASCII}&&[^\\w]]");

    private RegexSearches() {}

    public static List<Overload> functions() {
        return List.of(
                function("regexp_count", "The number of matches, from a position (1), under the options.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .returns(BIGINT)
                        .kernelWith(RegexSearches::count),
                function(
                                "regexp_instr",
                                "Where, from a position (1), that match (1) starts, or 0. Then come the options, and a group.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .optionally(BIGINT)
                        .returns(BIGINT)
                        .kernelWith(RegexSearches::position),
                function("regexp_match", "The groups of the first match, or the match if there are none, or else NULL.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(DataType.list(VARCHAR))
                        .seesNulls()
                        .kernelWith(RegexSearches::groups),
                function(
                                "regexp_extract",
                                "The groups of the first match as a struct, whose fields a constant list names.")
                        .takes(VARCHAR, VARCHAR)
                        .takes(GROUP_NAMES)
                        .optionally(VARCHAR)
                        .returns("struct", in -> structOf(in.get(2).constant()))
                        .kernelWith(RegexSearches::namedGroups),
                function("regexp_escape", "A pattern that matches exactly this text.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow(
                                (in, row) -> SPECIAL.matcher(textAt(in[0], row)).replaceAll("\\\\$0"))));
    }

    private static long positive(FlatVector[] arguments, int position, int row, String role) {
        long value = position < arguments.length ? longs(arguments[position])[row] : 1;
        if (value < 1) {
            throw KernelErrors.data("The " + role + " in a search for a pattern counts from 1, but is " + value);
        }
        return value;
    }

    /** Over the text from the position in the third argument. */
    private static RegexMatcher matcherFrom(RowPatterns patterns, FlatVector[] arguments, int row) {
        Text text = Text.at(arguments[0], row);
        int start = text.first(positive(arguments, 2, row, "position") - 1).end();
        return patterns.matcher(arguments, row).reset(text.data(), start, text.end());
    }

    private static Kernel count(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 3, ""), memory);
        return longPerRow((in, row) -> {
            long count = 0;
            for (RegexMatcher matcher = matcherFrom(patterns, in, row); matcher.find(); ) {
                count++;
            }
            return count;
        });
    }

    private static Kernel position(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 4, ""), memory);
        return longPerRow((in, row) -> {
            RegexMatcher matcher = matcherFrom(patterns, in, row);
            for (long left = positive(in, 3, row, "number of the match"); left > 0; left--) {
                if (!matcher.find()) {
                    return 0;
                }
            }
            long group = in.length > 5 ? longs(in[5])[row] : 0;
            int start = group < 0 || group > matcher.regex().groupCount()
                    ? RegexMatcher.ABSENT
                    : matcher.start((int) group);
            Text text = Text.at(in[0], row);
            return start == RegexMatcher.ABSENT
                    ? 0
                    : text.part(text.start(), start).characters() + 1;
        });
    }

    private static Kernel groups(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 2, ""), memory);
        var list = new NestedWriter(memory);
        return perRow((in, row, result) -> {
            RegexMatcher matcher = Stream.of(in).anyMatch(each -> each.isNull(row)) ? null : patterns.matcher(in, row);
            if (matcher == null || !matcher.find()) {
                result.setNull(row);
                return;
            }
            list.clear();
            int count = matcher.regex().groupCount();
            for (int group = Math.min(1, count); group <= count; group++) {
                if (matcher.start(group) == RegexMatcher.ABSENT) {
                    list.addNull();
                } else {
                    list.addBytes(
                            Text.at(in[0], row).data(),
                            matcher.start(group),
                            matcher.end(group) - matcher.start(group));
                }
            }
            list.finish(result, row);
        });
    }

    private static DataType structOf(@Nullable Scalar names) {
        if (names == null
                || names.isNull()
                || names.elements().isEmpty()
                || names.elements().stream().anyMatch(Scalar::isNull)) {
            throw new SheafException(
                    ErrorKind.INVALID, "regexp_extract needs a constant list of one or more names, without NULL");
        }
        return DataType.struct(names.elements().stream()
                .map(name -> new Field(name.asText(), VARCHAR))
                .toList());
    }

    /** A group that takes no part in a match is empty text, as with its number. */
    private static Kernel namedGroups(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 3, ""), memory);
        var struct = new NestedWriter(memory);
        int count = call.result().children().size();
        return perRow((in, row, result) -> {
            RegexMatcher matcher = patterns.matcher(in, row);
            if (matcher.regex().groupCount() < count) {
                throw KernelErrors.data(
                        "The pattern '" + matcher.regex() + "' has fewer groups than the " + count + " names");
            }
            boolean isFound = matcher.find();
            struct.clear();
            for (int group = 1; group <= count; group++) {
                boolean exists = isFound && matcher.start(group) != RegexMatcher.ABSENT;
                struct.addBytes(
                        Text.at(in[0], row).data(),
                        exists ? matcher.start(group) : 0,
                        exists ? matcher.end(group) - matcher.start(group) : 0);
            }
            struct.finish(result, row);
        });
    }
}
