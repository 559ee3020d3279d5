package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;

/** The functions whose result is a part of their first argument. They copy no bytes. */
public final class Slicing {
    private Slicing() {}

    public static List<Overload> functions() {
        return List.of(
                function("substring", "So many characters from a position. Positions before 1 count, and hold nothing.")
                        .alias("substr")
                        .takes(VARCHAR, BIGINT)
                        .optionally(BIGINT)
                        .returns(VARCHAR)
                        .failsIf(call -> call.arguments().size() > 2 && !call.isConstant(2, length -> length >= 0))
                        .ordered(Slicing::substringOrder)
                        .kernel(Slicing::substring),
                function("left", "The first so many characters, or with a negative number all but the last so many.")
                        .takes(VARCHAR, BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .ordered((call, argument) -> orderIf(argument == 0 && call.isConstant(1, count -> count >= 0)))
                        .kernel(perRow(Slicing::left)),
                function("right", "The last so many characters, or with a negative number all but the first so many.")
                        .takes(VARCHAR, BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(perRow(Slicing::right)),
                function("trim", "Drops spaces, or any of the given characters, from both ends.")
                        .alias("btrim")
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(trim(true, true)),
                function("ltrim", "Trims the start only.")
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(trim(true, false)),
                function("rtrim", "Trims the end only.")
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(trim(false, true)),
                function(
                                "split_part",
                                "The field of that number between delimiters. A negative one counts from the end.")
                        .takes(VARCHAR, VARCHAR, BIGINT)
                        .returns(VARCHAR)
                        .failsIf(call -> !call.isConstant(2, field -> field != 0))
                        .kernel(perRow(Slicing::splitPart)),
                function(
                                "substring_index",
                                "What comes before that occurrence of a delimiter, or for a negative number after it, from the end.")
                        .alias("substr_index")
                        .takes(VARCHAR, VARCHAR, BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(Kernels.textPerRow((in, row) -> upToDelimiter(
                                Kernels.textAt(in[0], row), Kernels.textAt(in[1], row), Kernels.longs(in[2])[row]))),
                function(
                                "find_in_set",
                                "The position of the first text among the parts of the second between commas, or 0.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(Kernels.longPerRow((in, row) ->
                                List.of(Kernels.textAt(in[1], row).split(",", -1))
                                                .indexOf(Kernels.textAt(in[0], row))
                                        + 1)));
    }

    private static String upToDelimiter(String text, String delimiter, long count) {
        if (count == 0 || delimiter.isEmpty()) {
            return "";
        }
        int at = count > 0 ? -delimiter.length() : text.length();
        for (long left = count; left != 0; left -= Long.signum(count)) {
            at = count > 0
                    ? text.indexOf(delimiter, at + delimiter.length())
                    : text.lastIndexOf(delimiter, at - delimiter.length());
            if (at < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
    }

    /** A prefix of a fixed length keeps order. */
    private static Monotonicity substringOrder(CallSite call, int argument) {
        return orderIf(argument == 0 && call.isConstant(1, position -> position <= 1));
    }

    private static Monotonicity orderIf(boolean increases) {
        return increases ? Monotonicity.INCREASING : Monotonicity.NONE;
    }

    private static void substring(FlatVector[] arguments, Selection selection, FlatVector result) {
        long[] positions = longs(arguments[1]);
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            Text text = Text.at(arguments[0], row);
            int from = Utf8.skip(text.data(), text.start(), text.end(), Math.max(positions[row], 1) - 1);
            int to = arguments.length == 2
                    ? text.end()
                    : Utf8.skip(text.data(), from, text.end(), taken(positions[row], longs(arguments[2])[row]));
            text.lend(from, to, result, row);
        }
    }

    /** How many of {@code length} positions from {@code position} are 1 or more. */
    private static long taken(long position, long length) {
        if (length < 0) {
            throw KernelErrors.data("The length of a substring must not be negative: " + length);
        }
        return position >= 1 ? length : Math.max(length + position, 1) - 1;
    }

    private static void left(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        long count = Math.max(longs(arguments[1])[row], -Long.MAX_VALUE);
        int to = count >= 0
                ? Utf8.skip(text.data(), text.start(), text.end(), count)
                : Utf8.skipBack(text.data(), text.start(), text.end(), -count);
        text.lend(text.start(), to, result, row);
    }

    private static void right(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        long count = Math.max(longs(arguments[1])[row], -Long.MAX_VALUE);
        int from = count >= 0
                ? Utf8.skipBack(text.data(), text.start(), text.end(), count)
                : Utf8.skip(text.data(), text.start(), text.end(), -count);
        text.lend(from, text.end(), result, row);
    }

    private static Kernel trim(boolean atStart, boolean atEnd) {
        return perRow((arguments, row, result) -> {
            Text text = Text.at(arguments[0], row);
            Text unwanted = arguments.length > 1 ? Text.at(arguments[1], row) : Text.SPACE;
            byte[] data = text.data();
            int from = text.start();
            int to = text.end();
            while (atStart && from < to && isAmong(unwanted, data, from, Utf8.next(data, from, to))) {
                from = Utf8.next(data, from, to);
                Checkpoint.at(from - text.start());
            }
            while (atEnd && from < to && isAmong(unwanted, data, Utf8.previous(data, from, to), to)) {
                to = Utf8.previous(data, from, to);
                Checkpoint.at(text.end() - to);
            }
            text.lend(from, to, result, row);
        });
    }

    /** No character's bytes occur inside or across others, so a search for bytes finds characters. */
    private static boolean isAmong(Text characters, byte[] data, int start, int end) {
        return characters.find(new Text(data, start, end), characters.start()) >= 0;
    }

    private static void splitPart(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        Text delimiter = Text.at(arguments[1], row);
        long field = longs(arguments[2])[row];
        if (field == 0) {
            throw KernelErrors.data("The field number of split_part must not be zero");
        }
        long before = field > 0 ? field - 1 : text.occurrences(delimiter) + 1 + field;
        int from = text.start();
        int to = fieldEnd(text, delimiter, from);
        for (; before > 0 && to < text.end(); before--) {
            from = to + delimiter.length();
            to = fieldEnd(text, delimiter, from);
        }
        text.lend(before == 0 ? from : to, to, result, row);
    }

    private static int fieldEnd(Text text, Text delimiter, int from) {
        int found = delimiter.length() == 0 ? -1 : text.find(delimiter, from);
        return found < 0 ? text.end() : found;
    }
}
