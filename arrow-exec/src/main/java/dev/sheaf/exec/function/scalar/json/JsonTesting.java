package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonType;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The functions that test or describe a whole document. */
public final class JsonTesting {
    private JsonTesting() {}

    public static List<Overload> functions() {
        return List.of(
                function("json_valid", "Whether the text is JSON.")
                        .takes(DocumentArgument.JSON)
                        .returns(DataType.BOOLEAN)
                        .kernelWith((_, memory) -> valid(new JsonDocument(memory))),
                function(
                                "json_contains",
                                "Whether some value in the first has all keys and elements of the second, or equals it.")
                        .takes(DocumentArgument.JSON, DocumentArgument.JSON)
                        .returns(DataType.BOOLEAN)
                        .kernelWith(JsonTesting::contains),
                function(
                                "json_structure",
                                "The document with the name of a type for each value, as `from_json` takes it.")
                        .takes(DocumentArgument.JSON)
                        .returns(DataType.JSON)
                        .kernelWith(JsonBuilding.rewriting((document, writer) -> {
                            var structure = new Structure();
                            structure.include(document, ROOT);
                            structure.write(writer);
                        })));
    }

    private static Kernel valid(JsonDocument document) {
        return Kernels.longPerRow((arguments, row) -> {
            var texts = (BytesVector) arguments[0];
            return document.tryRead(texts.data(), texts.starts()[row], texts.lengths()[row]) == null ? 1 : 0;
        });
    }

    private static Kernel contains(CallSite call, MemoryReservation memory) {
        var whole = new DocumentArgument(call, 0, memory);
        var part = new DocumentArgument(call, 1, memory);
        return Kernels.longPerRow((arguments, row) ->
                new DocumentPair(whole.at(arguments, row), part.at(arguments, row)).holdsAnywhere(ROOT) ? 1 : 0);
    }

    /** What all the values at one place have in common. */
    private static final class Structure {
        private JsonType type = JsonType.NULL;

        /** By key. The elements of arrays are under the empty one. */
        private final Map<String, Structure> children = new LinkedHashMap<>();

        void include(JsonDocument document, int node) {
            type = type.with(JsonType.of(document, node));
            int first = type == JsonType.JSON ? ABSENT : document.first(node);
            for (int value = first; value != ABSENT; value = document.next(node, value)) {
                child(type == JsonType.OBJECT ? document.key(value) : "").include(document, value);
            }
        }

        private Structure child(String key) {
            return children.computeIfAbsent(key, _ -> new Structure());
        }

        void write(JsonWriter writer) {
            if (type == JsonType.ARRAY) {
                child("").write(writer.open('['));
                writer.close(']');
            } else if (type == JsonType.OBJECT && !children.isEmpty()) {
                writer.open('{');
                for (Map.Entry<String, Structure> member : children.entrySet()) {
                    member.getValue().write(writer.key(member.getKey()));
                }
                writer.close('}');
            } else {
                writer.string((type == JsonType.OBJECT ? JsonType.JSON : type).name());
            }
        }
    }
}
