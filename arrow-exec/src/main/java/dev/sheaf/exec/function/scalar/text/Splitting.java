package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import com.google.re2j.Matcher;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Failures;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.BoundedPattern;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;

/** The functions that cut text into a list. */
public final class Splitting {
    private static final DataType TEXTS = DataType.list(VARCHAR);

    private Splitting() {}

    public static List<Overload> functions() {
        return List.of(
                function("string_split", "The parts between separators. An empty separator gives the characters.")
                        .alias("string_to_array", "str_split", "split")
                        .takes(VARCHAR, VARCHAR)
                        .returns(TEXTS)
                        .neverFails()
                        .kernelWith((_, memory) -> listing(memory, Splitting::split)),
                function("regexp_split_to_array", "The parts between matches of the pattern, under the options.")
                        .alias("string_split_regex", "str_split_regex")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(TEXTS)
                        .kernelWith((call, memory) -> listing(memory, splitAtMatches(call))),
                function("regexp_extract_all", "Every match, or its group of that number.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .returns(TEXTS)
                        .kernelWith((call, memory) -> listing(memory, matches(call))));
    }

    @FunctionalInterface
    private interface Parts {
        void write(FlatVector[] arguments, int row, NestedWriter list);
    }

    private static Kernel listing(MemoryReservation memory, Parts parts) {
        var list = new NestedWriter(memory);
        return Kernels.perRow((arguments, row, result) -> {
            parts.write(arguments, row, list.clear());
            list.finish((BytesVector) result, row);
        });
    }

    private static void split(FlatVector[] arguments, int row, NestedWriter list) {
        var text = (BytesVector) arguments[0];
        var separator = (BytesVector) arguments[1];
        byte[] data = text.data();
        int start = text.starts()[row];
        int end = start + text.lengths()[row];
        int width = separator.lengths()[row];
        while (start < end) {
            int cut = width == 0
                    ? Utf8.next(data, start, end)
                    : ByteSearch.find(
                            data, start, end, separator.data(), separator.starts()[row], width);
            if (cut < 0 || cut == end) {
                break;
            }
            list.addBytes(data, start, cut - start);
            start = cut + width;
        }
        list.addBytes(data, start, end - start);
    }

    private static Parts splitAtMatches(CallSite call) {
        var expressions = RegularExpressions.expressions(call, 2, "");
        return (arguments, row, list) -> {
            String text = Kernels.textAt(arguments[0], row);
            Matcher matcher = expressions.at(arguments, row).pattern().matcher(text);
            int start = 0;
            while (matcher.find()) {
                // An empty match cuts only between two characters.
                if (matcher.end() > start && matcher.start() < text.length()) {
                    list.add(Scalar.ofText(text.substring(start, matcher.start())));
                    start = matcher.end();
                }
            }
            list.add(Scalar.ofText(text.substring(start)));
        };
    }

    private static Parts matches(CallSite call) {
        var expressions = RegularExpressions.expressions(call, 3, "");
        return (arguments, row, list) -> {
            BoundedPattern pattern = expressions.at(arguments, row).pattern();
            long group = arguments.length > 2 ? Kernels.longs(arguments[2])[row] : 0;
            if (group < 0 || group > pattern.groupCount()) {
                throw Failures.data("The pattern '" + pattern + "' has no group " + group);
            }
            for (Matcher matcher = pattern.matcher(Kernels.textAt(arguments[0], row)); matcher.find(); ) {
                String found = matcher.group((int) group);
                list.add(found == null ? Scalar.nullOf(VARCHAR) : Scalar.ofText(found));
            }
        };
    }
}
