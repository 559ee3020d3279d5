package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.OptionalFormat;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Map;

/** Opens the workbooks of one database, and remembers the surveys of their sheets until the files change. */
public final class XlsxFormat implements FileFormat {
    private static final String NAME = "xlsx";
    private static final long CACHE_BYTES = 4L << 20;

    private final MemoryBudget budget;
    private final SizedCache<Request, SheetSurvey> surveys;

    private record Request(StoredFile file, XlsxOptions options) {}

    /** Found by {@link java.util.ServiceLoader}. */
    public static final class Provider implements OptionalFormat.Provider {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public FileFormat create(MemoryBudget budget) {
            return new XlsxFormat(budget);
        }
    }

    private XlsxFormat(MemoryBudget budget) {
        this.budget = budget;
        surveys = new SizedCache<>(budget, CACHE_BYTES, SheetSurvey::byteSize);
    }

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public List<String> extensions() {
        return List.of("." + NAME);
    }

    @Override
    public Table open(FileSet files, ReadOptions given) {
        XlsxOptions options = XlsxOptions.parse(given);
        List<SheetSurvey> sheets = files.files().stream()
                .map(file -> surveys.get(new Request(file, options), _ -> survey(files.storage(), file, options)))
                .toList();
        XlsxTable table = XlsxTable.of(files.shortName(this), files.storage(), sheets, options);
        for (SheetSurvey sheet : sheets) {
            SchemaUnion.checkComplete(sheet.workbook().file(), sheet.columns().size(), table.fields(), given);
        }
        return table;
    }

    private SheetSurvey survey(Storage storage, StoredFile file, XlsxOptions options) {
        try (MemoryReservation memory = budget.reservation("Reading a workbook")) {
            return SheetSurvey.of(storage, WorkbookFile.inspect(storage, file, memory), options, memory);
        }
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return XlsxWriter.create(target, fields, options);
    }

    @Override
    public void resizeCaches(double share) {
        surveys.resize(share);
    }
}
