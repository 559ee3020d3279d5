package dev.sheaf.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.database.result.TextTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/**
 * A JSON array with one object per row and one row per line. Numbers keep all their digits. What JSON lacks (dates,
 * NaN, the infinities) is a string.
 */
final class JsonOutput {
    private JsonOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        List<String> keys = distinctKeys(columns);
        JsonGenerator json = new JsonFactory().setRootValueSeparator(",\n").createGenerator(out);
        json.setCharacterEscapes(new ControlEscapes());
        json.writeRaw('[');
        while (rows.hasNext()) {
            Row row = rows.next();
            json.writeStartObject();
            for (int column = 0; column < keys.size(); column++) {
                json.writeFieldName(keys.get(column));
                writeValue(json, row, column);
            }
            json.writeEndObject();
        }
        json.writeRaw("]\n");
        json.flush();
    }

    private static void writeValue(JsonGenerator json, Row row, int column) throws IOException {
        Object value = row.get(column);
        if (value == null
                || value instanceof Boolean
                || value instanceof Number
                || value instanceof List
                || value instanceof Map) {
            writeValue(json, value);
        } else {
            json.writeString(row.getString(column));
        }
    }

    private static void writeValue(JsonGenerator json, @Nullable Object object) throws IOException {
        switch (object) {
            case null -> json.writeNull();
            case Boolean value -> json.writeBoolean(value);
            case BigDecimal value -> json.writeNumber(value.toPlainString());
            case Double value -> json.writeNumber(value);
            case Float value -> json.writeNumber(value);
            case Number value -> json.writeNumber(value.toString());
            case byte[] blob -> json.writeBinary(blob);
            case PeriodDuration interval -> json.writeString(interval.toISO8601IntervalString());
            case List<?> list -> {
                json.writeStartArray();
                for (Object element : list) {
                    writeValue(json, element);
                }
                json.writeEndArray();
            }
            case Map<?, ?> map -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    Object key = entry.getKey();
                    json.writeFieldName(
                            key instanceof byte[] blob
                                    ? Base64.getEncoder().encodeToString(blob)
                                    : String.valueOf(key));
                    writeValue(json, entry.getValue());
                }
                json.writeEndObject();
            }
            default -> json.writeString(object.toString());
        }
    }

    /** Parsers keep only one value of a repeated key, so a second {@code id} becomes {@code id_1}. */
    private static List<String> distinctKeys(List<Column> columns) {
        var keys = new LinkedHashSet<String>();
        for (Column column : columns) {
            String key = column.name();
            for (int suffix = 1; !keys.add(key); suffix++) {
                key = column.name() + "_" + suffix;
            }
        }
        return List.copyOf(keys);
    }

    /** JSON requires escapes only below the space. These others parse to the same text, and cannot command a terminal. */
    private static final class ControlEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;
        private static final int DELETE = 0x7F;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return TextTable.isControl(character) ? new SerializedString("\\u%04X".formatted(character)) : null;
        }
    }
}
