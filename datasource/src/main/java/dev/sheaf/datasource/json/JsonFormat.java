package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.logical.catalog.Table;
import java.util.List;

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
}
