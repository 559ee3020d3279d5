package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.text.ByteSearch;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import java.util.List;

/** The functions that cut text into a list. */
public final class Splitting {
    private static final DataType TEXTS = DataType.list(VARCHAR);

    private Splitting() {}

    public static List<Overload> functions() {
        return List.of(
                function("string_split", "The parts between separators. An empty separator gives the characters.")
                        .alias("string_to_array", "string_to_list", "str_split", "split")
                        .takes(VARCHAR, VARCHAR)
                        .returns(TEXTS)
                        .neverFails()
                        .kernel(listing(Splitting::split)),
                function("regexp_split_to_array", "The parts between matches of the pattern, under the options.")
                        .alias("string_split_regex", "str_split_regex")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(TEXTS)
                        .kernelWith((call, memory) -> listing(splitAtMatches(call, memory))),
                function("regexp_extract_all", "Every match, or its group of that number.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .returns(TEXTS)
                        .kernelWith((call, memory) -> listing(matches(call, memory))));
    }

    @FunctionalInterface
    private interface Parts {
        void write(FlatVector[] arguments, int row, ListVector list);
    }

    private static Kernel listing(Parts parts) {
        return Kernels.perRow((arguments, row, result) -> {
            var list = (ListVector) result;
            list.allocate(row, 0);
            parts.write(arguments, row, list);
        });
    }

    private static void split(FlatVector[] arguments, int row, ListVector list) {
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
            list.addBytes(row, data, start, cut - start);
            start = cut + width;
        }
        list.addBytes(row, data, start, end - start);
    }

    private static Parts splitAtMatches(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 2, ""), memory);
        return (arguments, row, list) -> {
            Text text = Text.at(arguments[0], row);
            int start = text.start();
            for (RegexMatcher matcher = patterns.matcher(arguments, row); matcher.find(); ) {
                // An empty match cuts only between two characters.
                if (matcher.end(0) > start && matcher.start(0) < text.end()) {
                    list.addBytes(row, text.data(), start, matcher.start(0) - start);
                    start = matcher.end(0);
                }
            }
            list.addBytes(row, text.data(), start, text.end() - start);
        };
    }

    private static Parts matches(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(RowPatterns.withOptions(call, 3, ""), memory);
        return (arguments, row, list) -> {
            RegexMatcher matcher = patterns.matcher(arguments, row);
            long group = arguments.length > 2 ? Kernels.longs(arguments[2])[row] : 0;
            if (group < 0 || group > matcher.regex().groupCount()) {
                throw KernelErrors.data("The pattern '" + matcher.regex() + "' has no group " + group);
            }
            while (matcher.find()) {
                int start = matcher.start((int) group);
                if (start == RegexMatcher.ABSENT) {
                    list.addNull(row);
                } else {
                    list.addBytes(row, ((BytesVector) arguments[0]).data(), start, matcher.end((int) group) - start);
                }
            }
        };
    }
}
