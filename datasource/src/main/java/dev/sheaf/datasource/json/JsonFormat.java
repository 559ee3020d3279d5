package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.write.JsonLinesWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** JSON Lines, and other files of JSON objects. */
public final class JsonFormat implements FileFormat {
    private final JsonTables tables = new JsonTables();

    @Override
    public List<String> names() {
        return List.of("json", "ndjson", "jsonl");
    }

    @Override
    public List<String> extensions() {
        return List.of(".json", ".jsonl", ".ndjson", ".json.gz", ".jsonl.gz", ".ndjson.gz");
    }

    @Override
    public Table open(FileSet files, ReadOptions options) {
        return tables.open(files.shortName(this), files, options);
    }

    @Override
    public BatchWriter create(Path target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return JsonLinesWriter.create(target, fields, options);
    }

    @Override
    public void resizeCaches(double share) {
        tables.resizeCaches(share);
    }
}
