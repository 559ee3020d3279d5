package dev.sheaf.substrait.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.util.JsonFormat;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import io.substrait.proto.Expression;
import io.substrait.proto.JoinRel;
import io.substrait.proto.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Protobuf's JSON form. {@link JsonFormat} is given one message's scalar fields at a time: left to itself it stops at a
 * depth of 100, and at fields that are older or newer than the generated classes.
 */
public final class JsonPlans {
    /** What Sheaf itself packs in an {@link Any}. */
    private static final TypeRegistry PACKED_TYPES = TypeRegistry.newBuilder()
            .add(StringValue.getDescriptor())
            .add(Expression.ScalarFunction.getDescriptor())
            .build();

    private static final JsonFormat.Parser SCALARS = JsonFormat.parser().usingTypeRegistry(PACKED_TYPES);
    private static final ObjectMapper TREES = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(2 * Messages.MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** Indentation grows with the square of the depth: it would be 70 MB for a sum of 1,000 terms. */
    private static final int MAX_INDENTED_DEPTH = 200;

    private JsonPlans() {}

    public static String print(Plan plan) {
        Messages.forEach(plan, JsonPlans::requireNoNewerField);
        try {
            JsonFormat.Printer printer = JsonFormat.printer().usingTypeRegistry(PACKED_TYPES);
            return (Messages.depth(plan) > MAX_INDENTED_DEPTH ? printer.omittingInsignificantWhitespace() : printer)
                            .print(plan)
                    + "\n";
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("The plan packs a message of an unregistered type", e);
        }
    }

    private static void requireNoNewerField(Message message) {
        for (int number : message.getUnknownFields().asMap().keySet()) {
            NewerField field = NewerField.numbered(message, number).orElseThrow();
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "JSON would lose this plan's " + PlanErrors.nameOf(field)
                            + ", a field that only the binary form carries. Write the binary form"
                            + (field == NewerField.LATERAL_JOIN ? "" : ", or outer references as steps_out"));
        }
    }

    public static Plan parse(String json) {
        Plan.Builder plan = Plan.newBuilder();
        try {
            merge(TREES.readTree(json), plan, 0);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " (line " + e.getLocation().getLineNr() + ")";
            throw malformed(e.getOriginalMessage() + line);
        } catch (InvalidProtocolBufferException e) {
            throw malformed(String.valueOf(e.getMessage()));
        }
        return plan.build();
    }

    private static void merge(JsonNode json, Message.Builder message, int depth) throws InvalidProtocolBufferException {
        Messages.checkDepth(depth);
        if (!json.isObject()) {
            throw malformed("a " + message.getDescriptorForType().getName() + " must be an object");
        }
        if (message instanceof Any.Builder packed) {
            mergePacked(json, packed);
            return;
        }
        ObjectNode scalars = TREES.createObjectNode();
        for (Map.Entry<String, JsonNode> property : json.properties()) {
            String name = property.getKey();
            JsonNode value = property.getValue();
            if (value.isNull() || ExtensionSources.mergeUriField(name, value, message)) {
                continue;
            }
            FieldDescriptor field = field(message, name);
            if (field == null) {
                mergeNewer(name, value, message, depth);
            } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                mergeChildren(field, value, message, depth);
            } else if (isNegativeZero(field, value)) {
                message.setField(
                        field,
                        field.getJavaType() == FieldDescriptor.JavaType.FLOAT ? (Object) (-0.0f) : (Object) (-0.0));
            } else {
                scalars.set(name, value);
            }
        }
        if (!scalars.isEmpty()) {
            SCALARS.merge(scalars.toString(), message);
        }
    }

    /** JsonFormat parses floats through BigDecimal, which has only one zero. */
    private static boolean isNegativeZero(FieldDescriptor field, JsonNode value) {
        return (field.getJavaType() == FieldDescriptor.JavaType.FLOAT
                        || field.getJavaType() == FieldDescriptor.JavaType.DOUBLE)
                && value.isNumber()
                && Double.compare(value.doubleValue(), -0.0) == 0;
    }

    private static @Nullable FieldDescriptor field(Message.Builder message, String name) {
        return message.getDescriptorForType().getFields().stream()
                .filter(field ->
                        field.getJsonName().equals(name) || field.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static void mergeChildren(FieldDescriptor field, JsonNode json, Message.Builder message, int depth)
            throws InvalidProtocolBufferException {
        if (field.getContainingOneof() != null && message.hasOneof(field.getContainingOneof())) {
            throw malformed("a " + message.getDescriptorForType().getName() + " has both " + field.getName() + " and "
                    + message.getOneofFieldDescriptor(field.getContainingOneof())
                            .getName());
        }
        for (JsonNode element : field.isRepeated() && json.isArray() ? json : List.of(json)) {
            Message.Builder child = message.newBuilderForField(field);
            merge(element, child, depth + 1);
            if (field.isRepeated()) {
                message.addRepeatedField(field, child.build());
            } else {
                message.setField(field, child.build());
            }
        }
    }

    private static void mergeNewer(String name, JsonNode json, Message.Builder message, int depth)
            throws InvalidProtocolBufferException {
        NewerField field = NewerField.named(message.getDescriptorForType(), name)
                .orElseThrow(() -> PlanErrors.unsupported("field " + name + " of "
                        + message.getDescriptorForType().getName()));
        if (field == NewerField.LATERAL_JOIN) {
            JoinRel.Builder join = JoinRel.newBuilder();
            merge(json, join, depth + 1);
            NewerField.setLateralJoin(message, join.build());
        } else if (json.asText().matches("\\d{1,10}")) {
            field.set(message, Long.parseLong(json.asText()));
        } else {
            throw malformed(name + " must be an unsigned integer, not " + json);
        }
    }

    /** A foreign message keeps only its type, which is all that ignoring it or refusing it takes. */
    private static void mergePacked(JsonNode json, Any.Builder packed) throws InvalidProtocolBufferException {
        String type = json.path("@type").asText();
        if (PACKED_TYPES.find(type.substring(type.lastIndexOf('/') + 1)) == null) {
            packed.setTypeUrl(type);
        } else {
            SCALARS.merge(json.toString(), packed);
        }
    }

    private static SheafException malformed(String problem) {
        return new SheafException(ErrorKind.SYNTAX, "The text is not a Substrait plan in JSON: " + problem);
    }
}
