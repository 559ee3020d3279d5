package dev.sheaf.datasource.write;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Writes one JSON object per line. Numbers keep all their digits, lists are arrays, and structs and maps are objects.
 * What JSON lacks (dates, blobs, NaN, the infinities) is a string, spelled as CAST spells it.
 */
public final class JsonLinesWriter extends StreamOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build()
            .setRootValueSeparator("");

    private final List<Field> fields;

    private JsonLinesWriter(Path target, Compression compression, List<Field> fields) {
        super(target, compression);
        this.fields = fields;
    }

    public static BatchWriter create(Path target, List<Field> fields, Map<String, String> given) {
        ReadOptions options = ReadOptions.ofWriter("JSON", given, List.of(Compression.OPTION));
        return new JsonLinesWriter(target, Compression.ofOutput(target, options), fields);
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        int[] live = batch.rows().rows();
        try (JsonGenerator json = FACTORY.createGenerator(out())) {
            for (int i = 0; i < batch.count(); i++) {
                json.writeStartObject();
                for (int column = 0; column < fields.size(); column++) {
                    Field field = fields.get(column);
                    json.writeFieldName(field.name());
                    write(json, batch.column(column).get(live[i], field.type()));
                }
                json.writeEndObject();
                json.writeRaw('\n');
            }
        }
    }

    private static void write(JsonGenerator json, Scalar value) throws IOException {
        switch (value.isNull() ? TypeKind.NULL : value.type().kind()) {
            case NULL -> json.writeNull();
            case BOOLEAN -> json.writeBoolean(value.low() != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> json.writeNumber(value.low());
            case DECIMAL -> json.writeNumber(TextForms.format(value));
            case REAL -> json.writeNumber((float) value.asDouble());
            case DOUBLE -> json.writeNumber(value.asDouble());
            case LIST -> {
                json.writeStartArray();
                for (Scalar element : value.elements()) {
                    write(json, element);
                }
                json.writeEndArray();
            }
            case STRUCT, MAP -> writeObject(json, value);
            default -> json.writeString(TextForms.format(value));
        }
    }

    private static void writeObject(JsonGenerator json, Scalar value) throws IOException {
        json.writeStartObject();
        List<Scalar> elements = value.elements();
        for (int i = 0; i < elements.size(); i++) {
            if (value.type().kind() == TypeKind.STRUCT) {
                json.writeFieldName(value.type().children().get(i).name());
                write(json, elements.get(i));
            } else {
                List<Scalar> entry = elements.get(i).elements();
                json.writeFieldName(TextForms.format(entry.getFirst()));
                write(json, entry.getLast());
            }
        }
        json.writeEndObject();
    }
}
