package dev.sheaf.datasource.write;

import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.CharacterEscapes;

/**
 * Writes rows as JSON objects. Numbers keep all their digits, lists are arrays, and structs and maps are objects. What
 * JSON lacks (dates, blobs, NaN, the infinities) is a string, which for a column's value is spelled as CAST spells it.
 */
public final class JsonRowWriter {
    private final List<String> keys;
    private final Function<Scalar, String> columnSpelling;
    private final Function<Scalar, String> nestedSpelling;

    /** @param nestedSpelling for such a string inside a list, a struct or a map, and for a map's key */
    public JsonRowWriter(List<String> keys, TimeZone zone, Function<Scalar, String> nestedSpelling) {
        this.columnSpelling = value -> TextForms.format(value, zone);
        this.keys = keys;
        this.nestedSpelling = nestedSpelling;
    }

    /** Writes one row, whose values {@code row} gives by column. */
    public void write(JsonGenerator json, IntFunction<Scalar> row) {
        json.writeStartObject();
        for (int column = 0; column < keys.size(); column++) {
            json.writeName(keys.get(column));
            write(json, row.apply(column), columnSpelling);
        }
        json.writeEndObject();
    }

    private void write(JsonGenerator json, Scalar value, Function<Scalar, String> spelling) {
        switch (value.isNull() ? TypeKind.NULL : value.type().kind()) {
            case NULL -> json.writeNull();
            case BOOLEAN -> json.writeBoolean(value.low() != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> json.writeNumber(value.low());
            case DECIMAL -> json.writeNumber(TextForms.format(value));
            case REAL -> json.writeNumber((float) value.asDouble());
            case DOUBLE -> json.writeNumber(value.asDouble());
            case LIST -> {
                json.writeStartArray();
                value.elements().forEach(element -> write(json, element, nestedSpelling));
                json.writeEndArray();
            }
            case JSON -> json.writeRawValue(escaped(oneLine(value.bytes()), json.getCharacterEscapes()));
            case STRUCT, MAP -> writeObject(json, value);
            default -> json.writeString(spelling.apply(value));
        }
    }

    /** This also checks the text, which may be a file's, so that it cannot break the row. */
    private static String oneLine(byte[] text) {
        MemoryReservation memory = MemoryReservation.unbudgeted();
        JsonDocument document = new JsonDocument(memory).read(text, 0, text.length);
        return new String(
                new JsonWriter(memory).value(document, JsonDocument.ROOT).finish(), StandardCharsets.UTF_8);
    }

    /** Raw text escapes what the generator's strings would. Outside strings, JSON has none of those characters. */
    private static String escaped(String text, @Nullable CharacterEscapes escapes) {
        if (escapes == null) {
            return text;
        }
        return text.codePoints()
                .mapToObj(character -> {
                    SerializableString escape = escapes.getEscapeSequence(character);
                    return escape == null ? Character.toString(character) : escape.getValue();
                })
                .collect(Collectors.joining());
    }

    private void writeObject(JsonGenerator json, Scalar value) {
        json.writeStartObject();
        List<Scalar> elements = value.elements();
        for (int i = 0; i < elements.size(); i++) {
            if (value.type().kind() == TypeKind.STRUCT) {
                json.writeName(value.type().children().get(i).name());
                write(json, elements.get(i), nestedSpelling);
            } else {
                List<Scalar> entry = elements.get(i).elements();
                json.writeName(nestedSpelling.apply(entry.getFirst()));
                write(json, entry.getLast(), nestedSpelling);
            }
        }
        json.writeEndObject();
    }
}
