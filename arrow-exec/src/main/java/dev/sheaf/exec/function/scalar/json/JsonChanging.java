package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.json.DocumentArgument.JSON;
import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that give a changed copy of a document. */
public final class JsonChanging {
    private JsonChanging() {}

    public static List<Overload> functions() {
        return List.of(
                edit("json_set", "Puts the value at the path, and adds what is missing on the way.", PathEdit.Kind.SET),
                edit("json_insert", "The same, but only if the path has no value.", PathEdit.Kind.INSERT),
                edit("json_replace", "The same, but only if the path has a value.", PathEdit.Kind.REPLACE),
                function("json_remove", "Takes out the value at the path.")
                        .takes(JSON, Parameter.of(DataType.VARCHAR))
                        .returns(DataType.JSON)
                        .kernelWith((call, memory) -> new PathEdit(PathEdit.Kind.REMOVE, call, memory).kernel()),
                combining(
                        function(
                                        "json_merge_patch",
                                        "Applies patches in turn (RFC 7396), in which `null` removes a key.")
                                .takes(JSON, JSON)
                                .repeated()
                                .seesNulls(),
                        (pair, writer) -> pair.patch(ROOT, ROOT, writer)),
                combining(
                        function("json_deep_merge", "The same, but `null` changes nothing.")
                                .takes(JSON, JSON)
                                .repeated()
                                .seesNulls(),
                        (pair, writer) -> pair.merge(ROOT, ROOT, writer)),
                combining(
                        function("json_merge_patch_diff", "The patch that turns the first into the second.")
                                .takes(JSON, JSON)
                                .seesNulls(),
                        (pair, writer) -> pair.difference(ROOT, ROOT, writer)),
                combining(
                        function("json_project", "Keeps the keys that the second, as `json_structure` gives it, has.")
                                .takes(JSON, JSON),
                        (pair, writer) -> pair.project(ROOT, ROOT, writer)),
                function("json_strip_nulls", "Takes out the keys whose value is `null`, at all levels.")
                        .takes(JSON)
                        .returns(DataType.JSON)
                        .kernelWith(JsonBuilding.rewriting((document, writer) -> copy(
                                document, ROOT, members -> members.filter(value -> !document.isNull(value)), writer))),
                function("json_normalize", "Sorts the keys at all levels, so that equal documents are equal texts.")
                        .takes(JSON)
                        .returns(DataType.VARCHAR)
                        .kernelWith(JsonBuilding.rewriting((document, writer) -> copy(
                                document,
                                ROOT,
                                members -> members.sorted(Comparator.comparing(
                                        value -> document.bytes(value - 1), Arrays::compareUnsigned)),
                                writer))));
    }

    private static Overload edit(String name, String description, PathEdit.Kind kind) {
        return function(name, description)
                .takes(JSON, Parameter.of(DataType.VARCHAR), JSON)
                .returns(DataType.JSON)
                .kernelWith((call, memory) -> new PathEdit(kind, call, memory).kernel());
    }

    /** Combines the arguments from the left. A NULL on the right gives NULL, and one on the left gives the right. */
    private static Overload combining(Definition definition, BiConsumer<DocumentPair, JsonWriter> step) {
        return definition.returns(DataType.JSON).kernelWith((_, memory) -> {
            var pair = new DocumentPair(new JsonDocument(memory), new JsonDocument(memory));
            var writer = new JsonWriter(memory);
            return Kernels.perRow((arguments, row, result) -> {
                byte[] combined = null;
                for (FlatVector argument : arguments) {
                    combined = argument.isNull(row)
                            ? null
                            : combine(combined, pair.right().read((BytesVector) argument, row), pair, step, writer);
                }
                if (combined == null) {
                    result.setNull(row);
                } else {
                    ((BytesVector) result).set(row, combined);
                }
            });
        });
    }

    private static byte[] combine(
            byte @Nullable [] left,
            JsonDocument right,
            DocumentPair pair,
            BiConsumer<DocumentPair, JsonWriter> step,
            JsonWriter writer) {
        if (left == null) {
            return writer.clear().value(right, ROOT).finish();
        }
        pair.left().read(left, 0, left.length);
        step.accept(pair, writer.clear());
        return writer.finish();
    }

    /** Copies a node, with the members of each object as {@code choice} picks and orders their values. */
    private static void copy(
            JsonDocument document, int node, UnaryOperator<Stream<Integer>> choice, JsonWriter writer) {
        if (!document.isNested(node)) {
            writer.value(document, node);
            return;
        }
        boolean isObject = document.isObject(node);
        Stream<Integer> children =
                Stream.iterate(document.first(node), child -> child != ABSENT, child -> document.next(node, child));
        writer.open(isObject ? '{' : '[');
        for (int child : (isObject ? choice.apply(children) : children).toList()) {
            copy(document, child, choice, isObject ? writer.keyOf(document, child) : writer);
        }
        writer.close(isObject ? '}' : ']');
    }
}
