package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.json.JsonDocument.ABSENT;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonType;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that say something about the value at a path. */
public final class JsonSearching {
    private static final Overload EXTRACT = search(
            atPath("json_extract", "The value at the [path](json-functions.md#paths), or NULL if there is none.")
                    .alias("->", "json_extract_path"),
            DataType.JSON,
            JsonSearching::json);

    private static final List<Overload> FUNCTIONS = List.of(
            EXTRACT,
            search(
                    atPath("json_extract_string", "The same as text: a string without its quotes, and NULL for `null`.")
                            .alias("->>", "json_extract_path_text"),
                    DataType.VARCHAR,
                    JsonSearching::text),
            search(
                    atPath("json_value", "The value's JSON as text, or NULL for an array, an object or `null`."),
                    DataType.VARCHAR,
                    JsonSearching::flatJson),
            search(atPath("json_exists", "Whether there is a value at the path."), DataType.BOOLEAN, _ -> new Exists()),
            search(
                    atRootOrPath(
                            "json_type",
                            "`OBJECT`, `ARRAY`, `VARCHAR`, `BOOLEAN`, `NULL`, `DOUBLE`, or for a whole "
                                    + "number `UBIGINT` or, if it is negative, `BIGINT`."),
                    DataType.VARCHAR,
                    _ -> (document, node, result, position) -> ((BytesVector) result)
                            .set(position, JsonType.of(document, node).name().getBytes(StandardCharsets.UTF_8))),
            search(
                    atRootOrPath("json_keys", "The keys of an object. Any other value has none."),
                    DataType.list(DataType.VARCHAR),
                    JsonSearching::keys),
            search(
                    atRootOrPath("json_array_length", "The number of elements in an array, and 0 for any other value."),
                    DataType.BIGINT,
                    _ -> (document, node, result, position) ->
                            Kernels.longs(result)[position] = document.isArray(node) ? document.size(node) : 0));

    private JsonSearching() {}

    public static List<Overload> functions() {
        return FUNCTIONS;
    }

    /** Whether it is one of these functions, whose arguments are a document and perhaps a path. */
    public static boolean isSearch(ScalarFunction function) {
        return FUNCTIONS.contains(function);
    }

    public static boolean isExtraction(ScalarFunction function) {
        return EXTRACT.equals(function);
    }

    /** The path that takes two constant paths in turn, or null if there is no spelling for it. */
    public static @Nullable Scalar join(Scalar first, Scalar second) {
        if (Stream.of(first, second)
                .anyMatch(path -> path.isNull() || path.type().isNested())) {
            return null;
        }
        try {
            var joined = new JsonPath(Stream.of(first, second)
                    .flatMap(path -> PathSearch.path(path).steps().stream())
                    .toList());
            String spelling = joined.toString();
            return joined.isPlain() && JsonPath.parse(spelling).isPlain() ? Scalar.ofText(spelling) : null;
        } catch (SheafException _) {
            // A bad path fails only if a row gets to it.
            return null;
        }
    }

    private static Definition atPath(String name, String description) {
        return function(name, description).takes(DocumentArgument.JSON, PathSearch.PATH);
    }

    private static Definition atRootOrPath(String name, String description) {
        return function(name, description).takes(DocumentArgument.JSON).optionally(PathSearch.PATH);
    }

    private static Overload search(
            Definition definition, DataType type, Function<MemoryReservation, PathSearch.Answer> answers) {
        return definition
                .returns(type + ", or a list of them", arguments -> PathSearch.resultType(arguments, type))
                .kernelWith((call, memory) -> new PathSearch(call, type, answers.apply(memory), memory));
    }

    private static PathSearch.Answer json(MemoryReservation memory) {
        var writer = new JsonWriter(memory);
        return (document, node, result, position) ->
                writer.value(document, node).finish((BytesVector) result, position);
    }

    private static PathSearch.Answer text(MemoryReservation memory) {
        PathSearch.Answer json = json(memory);
        return (document, node, result, position) -> {
            if (document.isString(node)) {
                document.copyBytes(node, (BytesVector) result, position);
            } else if (document.isNull(node)) {
                result.setNull(position);
            } else {
                json.write(document, node, result, position);
            }
        };
    }

    private static PathSearch.Answer flatJson(MemoryReservation memory) {
        PathSearch.Answer json = json(memory);
        return (document, node, result, position) -> {
            if (document.isNested(node) || document.isNull(node)) {
                result.setNull(position);
            } else {
                json.write(document, node, result, position);
            }
        };
    }

    private static PathSearch.Answer keys(MemoryReservation memory) {
        var list = new NestedWriter(memory);
        return (document, node, result, position) -> {
            int first = document.isObject(node) ? document.first(node) : ABSENT;
            for (int value = first; value != ABSENT; value = document.next(node, value)) {
                byte[] key = document.bytes(value - 1);
                list.addBytes(key, 0, key.length);
            }
            list.finish(result, position);
        };
    }

    private static final class Exists implements PathSearch.Answer {
        @Override
        public void write(JsonDocument document, int node, FlatVector result, int position) {
            Kernels.longs(result)[position] = 1;
        }

        @Override
        public void writeAbsent(FlatVector result, int position) {
            Kernels.longs(result)[position] = 0;
        }
    }
}
