package dev.sheaf.substrait.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.substrait.proto.Plan;
import io.substrait.proto.SimpleExtensionDeclaration.ExtensionFunction;
import io.substrait.proto.SimpleExtensionURN;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which extension each function of a plan comes from. Older plans say so by URI, in fields that the generated classes
 * no longer have, and which travel as unknown fields. A URI's message has the layout of a URN's.
 */
public final class ExtensionSources {
    /** The number of both {@code Plan.extension_uris} and a declaration's {@code extension_uri_reference}. */
    private static final int URI_FIELD = 1;

    private final Map<Integer, String> urns = new HashMap<>();
    private final Map<Integer, String> uris = new HashMap<>();

    public ExtensionSources(Plan plan) {
        plan.getExtensionUrnsList().forEach(extension -> declare(extension, urns));
        plan.getUnknownFields()
                .getField(URI_FIELD)
                .getLengthDelimitedList()
                .forEach(bytes -> declare(BinaryPlans.parse(SimpleExtensionURN.parser(), bytes), uris));
    }

    private static void declare(SimpleExtensionURN extension, Map<Integer, String> sources) {
        String other = sources.put(extension.getExtensionUrnAnchor(), extension.getUrn());
        if (other != null && !other.equals(extension.getUrn())) {
            throw PlanErrors.invalid("duplicate extension anchor " + extension.getExtensionUrnAnchor() + ", of " + other
                    + " and " + extension.getUrn());
        }
    }

    /** Its URN, or else its URI. Empty if the plan declares neither, as DataFusion's do not. */
    public String of(ExtensionFunction function) {
        List<Long> references = function.getUnknownFields().getField(URI_FIELD).getVarintList();
        String uri = uris.getOrDefault(
                references.isEmpty() ? 0 : references.getLast().intValue(), "");
        return urns.getOrDefault(function.getExtensionUrnReference(), uri);
    }

    /** Whether the JSON property is one of the two older fields, in which case it is now in {@code message}. */
    static boolean mergeUriField(String name, JsonNode json, Message.Builder message) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        switch (name) {
            case "extensionUris", "extension_uris" ->
                json.forEach(extension -> field.addLengthDelimited(SimpleExtensionURN.newBuilder()
                        .setExtensionUrnAnchor((int) extension
                                .path(
                                        extension.has("extensionUriAnchor")
                                                ? "extensionUriAnchor"
                                                : "extension_uri_anchor")
                                .asLong())
                        .setUrn(extension.path("uri").asText())
                        .build()
                        .toByteString()));
            case "extensionUriReference", "extension_uri_reference" -> field.addVarint(json.asLong());
            default -> {
                return false;
            }
        }
        message.mergeUnknownFields(
                UnknownFieldSet.newBuilder().addField(URI_FIELD, field.build()).build());
        return true;
    }
}
