package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.BinaryOperator;

/** The functions that take a path apart. They read only its text, and no file. */
public final class FilePaths {
    private FilePaths() {}

    public static List<Overload> functions() {
        return List.of(
                part(
                        "parse_filename",
                        "What follows the last separator. Those are `'both_slash'`, `'forward_slash'`, `'backslash'` or `'system'`.",
                        FilePaths::fileName),
                function("parse_filename", "The same, and if TRUE without its extension.")
                        .takes(VARCHAR, BOOLEAN)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .kernel(textPerRow((in, row) -> {
                            String name = fileName(textAt(in[0], row), separators(in, 2, row));
                            return longs(in[1])[row] != 0 && name.contains(".")
                                    ? name.substring(0, name.lastIndexOf('.'))
                                    : name;
                        })),
                part("parse_dirpath", "What comes before the last separator.", (path, separators) -> {
                    int last = last(path, separators);
                    return last == 0 && path.length() == 1 ? path : path.substring(0, Math.max(last, 0));
                }),
                part(
                        "parse_dirname",
                        "The top folder.",
                        (path, separators) -> last(path, separators) < 0
                                ? ""
                                : parts(path, separators).getFirst()),
                function("parse_path", "The folders and the file. A separator at the start is the first.")
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(DataType.list(VARCHAR))
                        .kernelFor(call -> perRow((in, row, result) -> result.set(
                                row,
                                NestedWriter.scalar(
                                        call.result(),
                                        parts(textAt(in[0], row), separators(in, 1, row)).stream()
                                                .map(Scalar::ofText)
                                                .toList())))));
    }

    private static Overload part(String name, String description, BinaryOperator<String> part) {
        return function(name, description)
                .takes(VARCHAR)
                .optionally(VARCHAR)
                .returns(VARCHAR)
                .failsIf(call -> call.arguments().size() > 1)
                .kernel(textPerRow((in, row) -> part.apply(textAt(in[0], row), separators(in, 1, row))));
    }

    private static String separators(FlatVector[] arguments, int position, int row) {
        String name = position < arguments.length ? textAt(arguments[position], row) : "both_slash";
        return switch (name) {
            case "both_slash" -> "/\\";
            case "forward_slash" -> "/";
            case "backslash" -> "\\";
            case "system" -> File.separator;
            default ->
                throw KernelErrors.data(
                        "Unknown separator '" + name + "': use both_slash, forward_slash, backslash or system");
        };
    }

    private static int last(String path, String separators) {
        return separators.chars().map(path::lastIndexOf).max().orElseThrow();
    }

    private static String fileName(String path, String separators) {
        return path.substring(last(path, separators) + 1);
    }

    private static List<String> parts(String path, String separators) {
        var parts = new ArrayList<String>();
        if (!path.isEmpty() && separators.indexOf(path.charAt(0)) >= 0) {
            parts.add(path.substring(0, 1));
        }
        for (var names = new StringTokenizer(path, separators); names.hasMoreTokens(); ) {
            parts.add(names.nextToken());
        }
        return parts;
    }
}
