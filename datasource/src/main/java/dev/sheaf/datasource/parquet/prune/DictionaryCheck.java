package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Tries a filter of one field on a chunk's dictionary. If every page keeps to the dictionary and no entry passes, no row
 * does. The scan goes on to use a dictionary that it has loaded, so a check that fails costs little. For one worker.
 */
public final class DictionaryCheck {
    private static final int MAX_DICTIONARY_BYTES = 128 << 10;

    private final BoundExpr filter;
    private final int field;
    private final MemoryReservation memory;
    private @Nullable RowFilter compiled;

    public DictionaryCheck(BoundExpr filter, MemoryReservation memory) {
        this.filter = filter;
        this.field = filter.inputs().nextSetBit(0);
        this.memory = memory;
    }

    /**
     * Whether a dictionary may say more of {@code filter} than bounds have. One that can fail never qualifies: it would
     * see entries that its guards keep from it.
     */
    public static boolean suits(BoundExpr filter) {
        boolean isInequality = filter instanceof BoundExpr.Call call
                && call.operation() instanceof Operation.Compare(Comparison comparison)
                && comparison != Comparison.EQUAL
                && comparison != Comparison.NOT_DISTINCT;
        return filter.inputs().cardinality() == 1
                && !filter.canFail()
                && !filter.isVolatile()
                && !(isInequality && ExprBounds.canJudge(filter));
    }

    public int field() {
        return field;
    }

    /** Whether the chunk has a small dictionary, in the table's type, that holds all its values. */
    public boolean appliesTo(RowGroups groups, int zone) {
        LeafColumn column = groups.get(zone).file().column(field);
        ColumnChunk chunk = groups.get(zone).chunk(field);
        if (column == null
                || chunk == null
                || !chunk.isSetMeta_data()
                || !column.type().equals(groups.type(field))) {
            return false;
        }
        ColumnMetaData metadata = chunk.getMeta_data();
        return metadata.getData_page_offset() - Footer.startOf(metadata) <= MAX_DICTIONARY_BYTES
                && keepsToDictionary(metadata);
    }

    /** Without counts by page, PLAIN may be the dictionary's own encoding or that of later pages, so it rules out. */
    private static boolean keepsToDictionary(ColumnMetaData chunk) {
        if (chunk.getEncoding_statsSize() > 0) {
            return chunk.getEncoding_stats().stream()
                    .allMatch(pages -> pages.getPage_type() == PageType.DICTIONARY_PAGE || hasIds(pages.getEncoding()));
        }
        return chunk.getEncodings().stream().anyMatch(DictionaryCheck::hasIds)
                && chunk.getEncodings().stream()
                        .allMatch(each -> hasIds(each) || each == Encoding.RLE || each == Encoding.BIT_PACKED);
    }

    private static boolean hasIds(@Nullable Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }

    /** Whether no entry passes, nor NULL where the row group may have one. */
    public boolean excludes(DictionaryVector dictionary, RowGroups groups, int zone) {
        if (groups.bounds(field)[zone].nulls() && passesAny(new ConstantVector(Scalar.nullOf(groups.type(field))), 1)) {
            return false;
        }
        var ids = new int[Batch.CAPACITY];
        for (int first = 0; first < dictionary.size(); first += ids.length) {
            int count = Math.min(ids.length, dictionary.size() - first);
            for (int i = 0; i < count; i++) {
                ids[i] = first + i;
            }
            if (passesAny(DictionaryVector.view(dictionary.base(), ids), count)) {
                return false;
            }
        }
        return true;
    }

    private boolean passesAny(Vector values, int count) {
        if (compiled == null) {
            compiled = RowFilter.compile(filter, memory);
        }
        var columns = new Vector[field + 1];
        columns[field] = values;
        return !compiled.select(columns, Selection.first(count)).isEmpty();
    }
}
