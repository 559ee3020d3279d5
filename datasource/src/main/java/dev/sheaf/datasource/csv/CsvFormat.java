package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.csv.detect.CsvFile;
import dev.sheaf.datasource.csv.detect.CsvOptions;
import dev.sheaf.datasource.csv.detect.FileSurvey;
import dev.sheaf.datasource.csv.detect.Parts;
import dev.sheaf.datasource.csv.detect.TableColumn;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the CSV tables of one session, and remembers the surveys of their files until those change. */
public final class CsvFormat implements FileFormat {
    private static final long CACHE_BYTES = 32L << 20;

    private final SizedCache<Request, CsvFile> surveys;

    private final MemoryBudget budget;
    private final ColumnCache columnCache;

    private final @Nullable Guess guess;

    private record Request(StoredFile file, CsvOptions options) {}

    public CsvFormat(MemoryBudget budget, ColumnCache columnCache) {
        this.budget = budget;
        this.columnCache = columnCache;
        surveys = new SizedCache<>(budget, CACHE_BYTES, CsvFile::byteSize);
        guess = null;
    }

    private CsvFormat(CsvFormat shared, Guess guess) {
        budget = shared.budget;
        columnCache = shared.columnCache;
        surveys = shared.surveys;
        this.guess = guess;
    }

    @Override
    public FileFormat guessing(Guess leave) {
        return new CsvFormat(this, leave);
    }

    @Override
    public List<String> names() {
        return List.of("csv");
    }

    @Override
    public List<String> extensions() {
        return Compression.extensions(".csv", ".tsv");
    }

    @Override
    public Table open(FileSet files, ReadOptions given) {
        CsvOptions options = CsvOptions.parse(given);
        Table guessed = guess == null ? null : guess.open(files, () -> guess(files, options, given, guess));
        if (guessed != null) {
            return guessed;
        }
        List<CsvFile> surveyed = files.files().stream()
                .map(file -> surveys.get(
                        new Request(file, options), _ -> CsvFile.survey(files.storage(), file, options, budget)))
                .toList();
        return table(files, surveyed, options, given);
    }

    /** Which rows {@code ignore_errors} skips depends on the types, so it takes no guess. */
    private @Nullable Table guess(FileSet files, CsvOptions options, ReadOptions given, Guess leave) {
        var request = new Request(files.files().getFirst(), options);
        if (options.rules().ignoreErrors() || surveys.get(request) != null) {
            return null;
        }
        return CsvGuess.open(
                FileSurvey.of(files.storage(), request.file(), options),
                leave,
                head -> table(files, List.of(head), options, given),
                whole -> surveys.put(request, whole));
    }

    private CsvTable table(FileSet files, List<CsvFile> surveyed, CsvOptions options, ReadOptions given) {
        if (!given.flag("union_by_name").orElse(false)) {
            Parts.requireOneTable(surveyed, options);
        }
        List<TableColumn> columns = TableColumn.of(surveyed, options);
        if (columns.isEmpty()) {
            throw files.files().getFirst().error("the file is empty, so it has no columns");
        }
        var table = new CsvTable(files.shortName(this), surveyed, columns, options, columnCache);
        for (CsvFile file : surveyed) {
            SchemaUnion.checkComplete(file.text().file(), file.names().size(), table.fields(), given);
        }
        return table;
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return CsvWriter.create(target, fields, options);
    }

    @Override
    public void resizeCaches(double share) {
        surveys.resize(share);
    }
}
