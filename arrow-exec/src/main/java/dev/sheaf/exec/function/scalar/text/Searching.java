package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.BYTES;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.function.Function;

/** The functions that measure text, or look for something in it. */
public final class Searching {
    private Searching() {}

    public static List<Overload> functions() {
        return List.of(
                function("length", "The number of characters, or of a BLOB's bytes.")
                        .alias("char_length", "character_length", "len")
                        .takes(BYTES)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelFor(call -> call.type(0).equals(VARCHAR) ? Searching::characters : Searching::bytes),
                function("octet_length", "The number of bytes.")
                        .alias("strlen")
                        .takes(BYTES)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(Searching::bytes),
                function("like", "`text LIKE pattern ESCAPE escape`. The escape is a backslash unless given.")
                        .alias("like_escape")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(BOOLEAN)
                        .failsIf(call -> pattern(call, false).canFail(call))
                        .kernelFor(Searching::like),
                function("ilike", "`text ILIKE pattern ESCAPE escape`, which ignores case.")
                        .alias("ilike_escape")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(BOOLEAN)
                        .failsIf(call -> pattern(call, true).canFail(call))
                        .kernelWith(Searching::ilike),
                function("starts_with", "Whether the text begins with the second.")
                        .alias("prefix")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernel(longPerRow(Searching::startsWith)),
                function("ends_with", "Whether the text ends with the second.")
                        .alias("suffix")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernel(longPerRow(Searching::endsWith)),
                function("contains", "Whether the text holds the second.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernelFor(Searching::contains),
                function("strpos", "Where the text first holds the second, from 1, or else 0.")
                        .alias("position", "instr")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(longPerRow(Searching::position)));
    }

    private static void characters(FlatVector[] arguments, Selection selection, FlatVector result) {
        if (Utf8.isAsciiThroughout((BytesVector) arguments[0], selection)) {
            bytes(arguments, selection, result);
            return;
        }
        long[] results = Kernels.longs(result);
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            results[rows[i]] = Text.at(arguments[0], rows[i]).characters();
        }
    }

    private static void bytes(FlatVector[] arguments, Selection selection, FlatVector result) {
        int[] lengths = ((BytesVector) arguments[0]).lengths();
        long[] results = Kernels.longs(result);
        for (int row = 0; row < selection.end(); row++) {
            results[row] = lengths[row];
        }
    }

    private static ParsedArgument<LikePattern> pattern(CallSite call, boolean lowerCase) {
        Function<List<String>, LikePattern> compiler = texts -> LikePattern.compile(
                texts.getFirst(), texts.size() > 1 ? texts.get(1) : LikePattern.DEFAULT_ESCAPE, lowerCase);
        return new ParsedArgument<>(call, compiler, 1, 2);
    }

    private static Kernel like(CallSite call) {
        ParsedArgument<LikePattern> patterns = pattern(call, false);
        return (arguments, selection, result) -> {
            long[] results = Kernels.longs(result);
            int[] rows = selection.rows();
            if (patterns.isConstant() && !selection.isEmpty()) {
                patterns.at(arguments, rows[0]).matchAll((BytesVector) arguments[0], selection, results);
                return;
            }
            for (int i = 0; i < selection.count(); i++) {
                int row = rows[i];
                Text text = Text.at(arguments[0], row);
                results[row] = patterns.at(arguments, row).matches(text.data(), text.start(), text.end()) ? 1 : 0;
            }
        };
    }

    private static Kernel ilike(CallSite call, MemoryReservation memory) {
        ParsedArgument<LikePattern> patterns = pattern(call, true);
        var lowered = new BytesVector(1, memory);
        return longPerRow((arguments, row) -> {
            LikePattern pattern = patterns.at(arguments, row);
            Text text = Text.at(arguments[0], row);
            if (!pattern.mayMatchInLowerCase(text)) {
                return 0;
            }
            lowered.reset();
            LetterCase.LOWER.convert(text, lowered, 0);
            Text lower = Text.at(lowered, 0);
            return pattern.matches(lower.data(), lower.start(), lower.end()) ? 1 : 0;
        });
    }

    private static long startsWith(FlatVector[] arguments, int row) {
        Text text = Text.at(arguments[0], row);
        return text.holds(Text.at(arguments[1], row), text.start()) ? 1 : 0;
    }

    private static long endsWith(FlatVector[] arguments, int row) {
        Text text = Text.at(arguments[0], row);
        Text suffix = Text.at(arguments[1], row);
        return text.holds(suffix, text.end() - suffix.length()) ? 1 : 0;
    }

    private static Kernel contains(CallSite call) {
        Scalar needle = call.constant(1);
        if (needle == null || needle.isNull()) {
            return longPerRow(Searching::holds);
        }
        LikePattern pattern = LikePattern.containing(needle.bytes());
        return (arguments, rows, result) -> pattern.matchAll((BytesVector) arguments[0], rows, Kernels.longs(result));
    }

    private static long holds(FlatVector[] arguments, int row) {
        Text text = Text.at(arguments[0], row);
        return text.find(Text.at(arguments[1], row), text.start()) >= 0 ? 1 : 0;
    }

    private static long position(FlatVector[] arguments, int row) {
        Text text = Text.at(arguments[0], row);
        int offset = text.find(Text.at(arguments[1], row), text.start());
        return offset < 0 ? 0 : Utf8.count(text.data(), text.start(), offset) + 1L;
    }
}
