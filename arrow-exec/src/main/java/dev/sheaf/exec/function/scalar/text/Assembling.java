package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_AS_TEXT;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BLOB;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/** The functions that put text together from pieces of their arguments. Each measures its result, then fills it. */
public final class Assembling {

    /** The longest result, so that a mistaken count is an error and not an exhausted heap. */
    private static final int MAX_BYTES = 1 << 28;

    /** Padding or repeating a reasonable text up to this count cannot reach the limit. */
    private static final int SAFE_COUNT = 1 << 10;

    private static final Text EMPTY = new Text(new byte[0], 0, 0);

    private static final Typing JOINED = new Typing("any, any", "bytes", arguments -> {
        DataType type = BLOB.equals(Coercions.common(arguments)) ? BLOB : VARCHAR;
        boolean joinsList = arguments.stream().anyMatch(each -> each.type().kind() == TypeKind.LIST);
        return arguments.size() == 2 && !joinsList ? new Signature(List.of(type, type), type) : null;
    });

    private Assembling() {}

    public static List<Overload> functions() {
        return List.of(
                function("||", "Joins two BLOBs, or the text of any two values but lists.")
                        .typed(JOINED)
                        .neverFails()
                        .kernel(perRow((in, row, out) -> join(in, 0, EMPTY, row, out))),
                function("concat", "Joins the text of the values that are not NULL.")
                        .takes(ANY_AS_TEXT)
                        .repeated()
                        .returns(VARCHAR)
                        .neverFails()
                        .seesNulls()
                        .kernel(perRow((in, row, out) -> join(in, 0, EMPTY, row, out))),
                function("concat_ws", "As `concat`, with the first argument between the others.")
                        .takes(VARCHAR)
                        .takes(ANY_AS_TEXT)
                        .repeated()
                        .returns(VARCHAR)
                        .neverFails()
                        .seesNulls()
                        .kernel(perRow(Assembling::joinWithSeparator)),
                function("replace", "Replaces each occurrence of the second text with the third.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(perRow(Assembling::replace)),
                function("repeat", "The text so many times.")
                        .takes(VARCHAR, BIGINT)
                        .returns(VARCHAR)
                        .failsIf(Assembling::mayBeTooLong)
                        .kernel(perRow(Assembling::repeat)),
                function("lpad", "Cuts the text to a length, or fills it up in front with spaces or the given text.")
                        .takes(VARCHAR, BIGINT)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(Assembling::mayBeTooLong)
                        .kernel(perRow((in, row, out) -> pad(in, true, row, out))),
                function("rpad", "As `lpad`, but fills up behind.")
                        .takes(VARCHAR, BIGINT)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(Assembling::mayBeTooLong)
                        .kernel(perRow((in, row, out) -> pad(in, false, row, out))),
                function("reverse", "The characters from last to first.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(perRow(Assembling::reverse)));
    }

    private static boolean mayBeTooLong(CallSite call) {
        return !call.isConstant(1, count -> count <= SAFE_COUNT);
    }

    private static int allocate(FlatVector result, int row, long length) {
        if (length > MAX_BYTES) {
            throw new SheafException(ErrorKind.RESOURCE, "The text would be too long: the limit is 256 MB");
        }
        return ((BytesVector) result).allocate(row, (int) length);
    }

    private static byte[] data(FlatVector result) {
        return ((BytesVector) result).data();
    }

    private static void joinWithSeparator(FlatVector[] arguments, int row, FlatVector result) {
        if (arguments[0].isNull(row)) {
            result.setNull(row);
        } else {
            join(arguments, 1, Text.at(arguments[0], row), row, result);
        }
    }

    private static void join(FlatVector[] arguments, int first, Text separator, int row, FlatVector result) {
        long length = -separator.length();
        for (int i = first; i < arguments.length; i++) {
            length += arguments[i].isNull(row)
                    ? 0
                    : (long) separator.length() + Text.at(arguments[i], row).length();
        }
        int offset = allocate(result, row, Math.max(length, 0));
        boolean isFirst = true;
        for (int i = first; i < arguments.length; i++) {
            if (!arguments[i].isNull(row)) {
                offset = isFirst ? offset : separator.copyTo(data(result), offset);
                offset = Text.at(arguments[i], row).copyTo(data(result), offset);
                isFirst = false;
            }
        }
    }

    private static void replace(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        Text old = Text.at(arguments[1], row);
        Text replacement = Text.at(arguments[2], row);
        long count = text.occurrences(old);
        int offset = allocate(result, row, text.length() + count * (replacement.length() - old.length()));
        int from = text.start();
        for (long i = 0; i < count; i++) {
            int found = text.find(old, from);
            offset = text.part(from, found).copyTo(data(result), offset);
            offset = replacement.copyTo(data(result), offset);
            from = found + old.length();
        }
        text.part(from, text.end()).copyTo(data(result), offset);
    }

    private static void repeat(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        long count = text.length() == 0 ? 0 : count(arguments[1], row);
        int offset = allocate(result, row, count * text.length());
        copyTimes(text, count, data(result), offset);
    }

    private static void pad(FlatVector[] arguments, boolean inFront, int row, FlatVector result) {
        long length = count(arguments[1], row);
        Text kept = Text.at(arguments[0], row).first(length);
        Text filler = arguments.length > 2 ? Text.at(arguments[2], row) : Text.SPACE;
        int fillerCharacters = filler.characters();
        long missing = length - kept.characters();
        long wholeFillers = fillerCharacters == 0 ? 0 : missing / fillerCharacters;
        Text lastFiller = filler.first(missing - wholeFillers * fillerCharacters);
        int offset = allocate(result, row, kept.length() + wholeFillers * filler.length() + lastFiller.length());
        byte[] target = data(result);
        offset = inFront ? offset : kept.copyTo(target, offset);
        offset = lastFiller.copyTo(target, copyTimes(filler, wholeFillers, target, offset));
        if (inFront) {
            kept.copyTo(target, offset);
        }
    }

    private static long count(FlatVector counts, int row) {
        return Math.clamp(longs(counts)[row], 0, Integer.MAX_VALUE);
    }

    /** Doubles what it has written. */
    private static int copyTimes(Text text, long count, byte[] target, int start) {
        int end = start + (int) (count * text.length());
        int offset = count == 0 ? start : text.copyTo(target, start);
        while (offset < end) {
            int length = Math.min(offset - start, end - offset);
            System.arraycopy(target, start, target, offset, length);
            offset += length;
        }
        return end;
    }

    private static void reverse(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        int offset = allocate(result, row, text.length());
        int end = text.end();
        while (end > text.start()) {
            int start = Utf8.previous(text.data(), text.start(), end);
            offset = text.part(start, end).copyTo(data(result), offset);
            end = start;
        }
    }
}
