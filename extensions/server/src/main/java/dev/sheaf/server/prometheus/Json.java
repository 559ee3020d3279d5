package dev.sheaf.server.prometheus;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes compact JSON in UTF-8. */
final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    static JsonGenerator to(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    static byte[] object(Map<String, String> properties) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = to(bytes)) {
            writeObject(properties, json);
        }
        return bytes.toByteArray();
    }

    static void writeObject(Map<String, String> properties, JsonGenerator json) {
        json.writeStartObject();
        properties.forEach(json::writeStringProperty);
        json.writeEndObject();
    }
}
