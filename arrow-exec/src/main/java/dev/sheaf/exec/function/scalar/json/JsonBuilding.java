package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.cast.ToJson;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that make JSON of SQL values, or spell it anew. */
public final class JsonBuilding {
    private static final Parameter ANY = new Parameter("any", Argument::type);

    private static final Parameter PAIRS = new Parameter("pairs", argument -> {
        DataType type = argument.type();
        boolean holdsPairs = type.kind() == TypeKind.LIST
                && type.element().kind() == TypeKind.STRUCT
                && type.element().children().size() == 2;
        return holdsPairs ? type : null;
    });

    private JsonBuilding() {}

    public static List<Overload> functions() {
        return List.of(
                function("json", "The text as JSON, without white space.")
                        .takes(DocumentArgument.JSON)
                        .returns(DataType.JSON)
                        .kernelWith(rewriting((document, writer) -> writer.value(document, ROOT))),
                function("json_pretty", "The JSON with a line for each value, indented.")
                        .takes(DocumentArgument.JSON)
                        .returns(DataType.VARCHAR)
                        .kernelWith(JsonBuilding::pretty),
                function("to_json", "The value as JSON. Text becomes a string.")
                        .alias("json_quote", "array_to_json", "row_to_json")
                        .takes(ANY)
                        .inZone(ZoneUse.JSON)
                        .returns(DataType.JSON)
                        .kernelWith(building((values, json, _) -> json.write(values.getFirst()))),
                function("json_array", "An array of the values.")
                        .alias("json_build_array")
                        .typed(new Typing("[any, ...]", "JSON", JsonBuilding::signature))
                        .seesNulls()
                        .inZone(ZoneUse.JSON)
                        .kernelWith(building((values, json, writer) -> {
                            writer.open('[');
                            values.forEach(json::write);
                            writer.close(']');
                        })),
                function("json_object", "An object of keys and values in turn.")
                        .alias("json_build_object")
                        .typed(new Typing(
                                "[VARCHAR, any, ...]",
                                "JSON",
                                arguments -> hasKeys(arguments) ? signature(arguments) : null))
                        .seesNulls()
                        .inZone(ZoneUse.JSON)
                        .kernelWith(building((values, json, writer) ->
                                writeObject(values.stream().gather(Gatherers.windowFixed(2)), json, writer))),
                function("json_object_of", "An object of a list of structs, each of which has a key and a value.")
                        .takes(PAIRS)
                        .returns(DataType.JSON)
                        .kernelWith(building((values, json, writer) -> writeObject(
                                values.getFirst().elements().stream()
                                        .filter(pair -> !pair.isNull())
                                        .map(Scalar::elements),
                                json,
                                writer))));
    }

    private static Signature signature(List<Argument> arguments) {
        return new Signature(arguments.stream().map(Argument::type).toList(), DataType.JSON);
    }

    private static boolean hasKeys(List<Argument> arguments) {
        return arguments.size() % 2 == 0
                && IntStream.range(0, arguments.size() / 2)
                        .allMatch(pair -> Coercions.isImplicit(arguments.get(2 * pair), DataType.VARCHAR));
    }

    private static void writeObject(Stream<List<Scalar>> pairs, ToJson json, JsonWriter writer) {
        writer.open('{');
        pairs.forEach(json::writeMember);
        writer.close('}');
    }

    @FunctionalInterface
    private interface Builder {
        void write(List<Scalar> arguments, ToJson json, JsonWriter writer);
    }

    private static Overload.KernelFactory building(Builder builder) {
        return (call, memory) -> {
            var writer = new JsonWriter(memory);
            var json = new ToJson(writer, memory);
            var values = new ArrayList<Scalar>();
            return Kernels.perRow((arguments, row, result) -> {
                values.clear();
                for (int i = 0; i < arguments.length; i++) {
                    values.add(arguments[i].get(row, call.type(i)));
                }
                builder.write(values, json, writer.clear());
                writer.finish((BytesVector) result, row);
            });
        };
    }

    /** Kernels that write a text for each document. */
    static Overload.KernelFactory rewriting(BiConsumer<JsonDocument, JsonWriter> rewrite) {
        return (call, memory) -> rewriting(new DocumentArgument(call, 0, memory), new JsonWriter(memory), rewrite);
    }

    private static Kernel pretty(CallSite call, MemoryReservation memory) {
        return rewriting(
                new DocumentArgument(call, 0, memory),
                JsonWriter.indenting(memory),
                (document, writer) -> writer.value(document, ROOT));
    }

    private static Kernel rewriting(
            DocumentArgument json, JsonWriter writer, BiConsumer<JsonDocument, JsonWriter> rewrite) {
        return Kernels.perRow((arguments, row, result) -> {
            rewrite.accept(json.at(arguments, row), writer.clear());
            writer.finish((BytesVector) result, row);
        });
    }
}
