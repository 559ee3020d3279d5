package dev.sheaf.datasource.json;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.arrow.ArrowFileTable;
import dev.sheaf.datasource.dataset.DatasetLibrary;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.StoredFile;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;

/** Opens the JSON tables of one session, and keeps the surveys of their files. Thread-safe. */
final class JsonTables {
    private static final int CACHED_COLUMNS = 100_000;
    private static final List<String> LAYOUTS = List.of("auto", "newline_delimited", "array", "unstructured");

    private final SizedCache<StoredFile, JsonSurvey> surveys = new SizedCache<>(
            CACHED_COLUMNS, survey -> 1L + survey.shape().members().size());

    Table open(String name, FileSet files, ReadOptions options) {
        checkOptions(options);
        DatasetLibrary.require("JSON");
        List<JsonSurvey> surveyed = files.files().stream()
                .map(file -> surveys.get(file, _ -> JsonSurvey.of(files.storage(), file)))
                .toList();
        var rows = new JsonShape(JsonKind.OBJECT);
        for (JsonSurvey survey : surveyed) {
            rows.include(survey.shape());
            if (rows.kind() == JsonKind.MIXED) {
                throw survey.file()
                        .error(ErrorKind.RESOURCE, "the rows have more than " + JsonShape.MAX_KEYS + " keys", null);
            }
        }
        List<JsonColumn> sources = columns(rows, options);
        if (sources.isEmpty()) {
            throw files.files().getFirst().error("no row has a key, so there are no columns: give the option columns");
        }
        List<Field> fields = sources.stream().map(JsonColumn::field).toList();
        surveyed.forEach(survey -> SchemaUnion.checkComplete(
                survey.file(), survey.shape().members().size(), fields, options));
        List<ArrowFile.Column> columns =
                fields.stream().map(field -> new ArrowFile.Column(field, null)).toList();
        List<JsonFile> opened = surveyed.stream()
                .map(survey -> new JsonFile(files.storage(), survey, sources, columns))
                .toList();
        return ArrowFileTable.of(name, opened, options);
    }

    /** Every layout is recognized and every row is sampled, so those two options can ask for nothing more. */
    private static void checkOptions(ReadOptions options) {
        options.requireKnown("JSON", List.of("columns", "format", "sample_size", "union_by_name"));
        if (!LAYOUTS.contains(options.text("format").orElse("auto").toLowerCase(Locale.ROOT))) {
            throw ReadOptions.invalid("format", "must be one of " + String.join(", ", LAYOUTS));
        }
    }

    private static List<JsonColumn> columns(JsonShape rows, ReadOptions options) {
        List<Field> stated = options.target().isEmpty() ? options.columns("columns") : options.target();
        if (stated.isEmpty()) {
            return JsonColumn.detected(rows);
        }
        List<JsonColumn> columns =
                stated.stream().map(field -> JsonColumn.stated(field, rows)).toList();
        var unread = new LinkedHashSet<>(rows.members().keySet());
        columns.forEach(column -> unread.remove(column.key()));
        if (!options.target().isEmpty() && !unread.isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The table has no column for the JSON key " + unread.getFirst()
                            + ": to leave it out, use INSERT with a SELECT");
        }
        return columns;
    }

    void resizeCaches(double share) {
        surveys.resize(share);
    }
}
