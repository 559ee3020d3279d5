package dev.sheaf.datasource.text;

import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.List;
import java.util.function.Function;

/** A file whose types are a {@link Guess}. It equals only itself, so no other query gets its rows. */
public final class GuessedTable implements Table, ScanProvider {
    /** For estimates only. */
    private static final int USUAL_COMPRESSION = 5;

    private final Table head;
    private final Source source;

    /**
     * What does not depend on the table's fields.
     *
     * @param headBytes the length of the text from which the types come
     * @param passes starts a pass that emits the fields of the given table
     */
    public record Source(FileText text, long headBytes, Guess guess, Function<Table, ScanningSurvey> passes) {
        long estimatedBytes() {
            return text.file().size() * (text.compression() == Compression.NONE ? 1 : USUAL_COMPRESSION);
        }
    }

    /** @param head the table that the file would be if it ended after its first chunk */
    public GuessedTable(Table head, Source source) {
        this.head = head;
        this.source = source;
    }

    @Override
    public String name() {
        return head.name();
    }

    @Override
    public List<Field> fields() {
        return head.fields();
    }

    @Override
    public double rowCount() {
        return head.rowCount() * (double) source.estimatedBytes() / (double) source.headBytes();
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return head.statistics(field);
    }

    @Override
    public Table withStructFields(int first) {
        Table wider = head.withStructFields(first);
        return wider.equals(head) ? this : new GuessedTable(wider, source);
    }

    @Override
    public List<Integer> fieldsWithin(int field) {
        return head.fieldsWithin(field);
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new SurveyingScanExec(head, source, request);
    }

    private record SurveyingScanExec(Table head, Source source, ScanRequest request) implements ScanExec {
        @Override
        public String describe() {
            return head.name();
        }

        @Override
        public Morsels start(ScanContext context) {
            return new SurveyingMorsels(source, source.passes().apply(head), request);
        }
    }

    @Override
    public String toString() {
        return name();
    }
}
