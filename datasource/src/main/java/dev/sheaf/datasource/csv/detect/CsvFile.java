package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.RowLayout;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.Span;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Optional;

/** All that a {@link FileSurvey} found out about one version of a file. It never changes. */
public final class CsvFile {
    private static final long BYTES_PER_COLUMN = 2000;
    private static final long BYTES_PER_SPAN = 32;

    private final FileText text;
    private final TableShape shape;
    private final List<Evidence> evidence;
    private final List<Span> spans;
    private final long rows;

    CsvFile(FileText text, TableShape shape, List<Evidence> evidence, List<Span> spans, long rows) {
        this.text = text;
        this.shape = shape;
        this.evidence = evidence;
        this.spans = List.copyOf(spans);
        this.rows = rows;
    }

    /** Reads the whole file. */
    public static CsvFile survey(Storage storage, StoredFile file, CsvOptions options, MemoryBudget budget) {
        try (MemoryReservation memory = budget.reservation("The first pass over " + file.path())) {
            return FileSurvey.of(storage, file, options).run(memory);
        }
    }

    public FileText text() {
        return text;
    }

    public RowLayout layout() {
        return shape.layout();
    }

    /** One after another, with no gaps. */
    public List<Span> spans() {
        return spans;
    }

    public long rows() {
        return rows;
    }

    /** Roughly what this takes in memory. */
    public long byteSize() {
        return BYTES_PER_COLUMN * (1 + evidence.size()) + BYTES_PER_SPAN * spans.size();
    }

    public List<String> names() {
        return shape.names().subList(0, evidence.size());
    }

    public boolean hasHeader() {
        return shape.hasHeader();
    }

    /** Whether each column's own values settle how it is read, whatever the other columns show. */
    public boolean isSelfEvident() {
        return evidence.stream().allMatch(Evidence::isSelfEvident);
    }

    /** Whether its rows come out the same if they are read as those of a self-evident beginning of it are. */
    public boolean isReadAs(CsvFile beginning, CsvOptions options) {
        return isSelfEvident()
                && conventions().equals(beginning.conventions())
                && fields(options).equals(beginning.fields(options));
    }

    private List<Optional<Convention>> conventions() {
        return evidence.stream()
                .map(column -> Optional.ofNullable(column.ownConvention()))
                .toList();
    }

    private List<Field> fields(CsvOptions options) {
        return TableColumn.of(List.of(this), options).stream()
                .map(TableColumn::field)
                .toList();
    }

    List<Evidence> evidence() {
        return evidence;
    }
}
