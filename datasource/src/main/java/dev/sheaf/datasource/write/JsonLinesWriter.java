package dev.sheaf.datasource.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.storage.FileOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes one JSON object per line, from which COPY FROM gives the same values again. */
public final class JsonLinesWriter extends StreamOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .rootValueSeparator("")
            .build();

    private final List<Field> fields;
    private final JsonRowWriter rows;

    private JsonLinesWriter(FileOutput target, Compression compression, List<Field> fields) {
        super(target, compression);
        this.fields = fields;
        TimeZone zone = SessionZone.current();
        rows = new JsonRowWriter(
                fields.stream().map(Field::name).toList(), zone, value -> TextForms.format(value, zone));
    }

    public static BatchWriter create(FileOutput target, List<Field> fields, Map<String, String> given) {
        ReadOptions options = ReadOptions.ofWriter("JSON", given, List.of(Compression.OPTION));
        return new JsonLinesWriter(target, Compression.ofOutput(target, options), fields);
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        int[] live = batch.rows().rows();
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), out())) {
            for (int i = 0; i < batch.count(); i++) {
                int row = live[i];
                rows.write(
                        json,
                        column ->
                                batch.column(column).get(row, fields.get(column).type()));
                json.writeRaw('\n');
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }
}
