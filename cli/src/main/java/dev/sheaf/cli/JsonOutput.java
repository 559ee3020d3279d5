package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.database.result.TextTable;
import dev.sheaf.datasource.write.JsonRowWriter;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.io.IOException;
import java.io.Writer;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** A JSON array with one object per row and one row per line. */
final class JsonOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .rootValueSeparator(",\n")
            .characterEscapes(new ControlEscapes())
            .build();

    private JsonOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        var writer = new JsonRowWriter(distinctKeys(columns), TimeZone.UTC, JsonOutput::standardSpelling);
        try {
            JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), out);
            json.writeRaw('[');
            rows.forEachRemaining(row -> writer.write(json, column -> value(row, column)));
            json.writeRaw("]\n");
            json.flush();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    /** An instant is spelled by its row, which knows the session's zone. */
    private static Scalar value(Row row, int column) {
        Scalar value = Objects.requireNonNull(row.get(column, Scalar.class));
        return value.type().equals(DataType.TIMESTAMPTZ) && !value.isNull()
                ? Scalar.ofText(row.value(column).toString())
                : value;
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

    /** ISO 8601 and Base64. */
    private static String standardSpelling(Scalar value) {
        Object object = JavaValues.natural(value);
        if (object instanceof byte[] blob) {
            return Base64.getEncoder().encodeToString(blob);
        }
        return object instanceof PeriodDuration interval ? interval.toISO8601IntervalString() : String.valueOf(object);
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
