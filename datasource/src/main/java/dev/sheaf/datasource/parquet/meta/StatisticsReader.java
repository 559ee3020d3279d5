package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a writer recorded about one column into bounds that are safe to prune by. All distrust is here:
 *
 * <ul>
 *   <li>A statistic that is missing, malformed or contradicts another is unknown.
 *   <li>The deprecated {@code min} and {@code max}, and any bounds of a file that declares no column order, were compared
 *       as signed values. They count only for signed numbers.
 *   <li>INT96 and INTERVAL have no order. Before Arrow 4, parquet-cpp misordered decimals stored as bytes.
 *   <li>Arrow's Rust writer has misordered decimals whose lengths vary.
 *   <li>Polars gets a page's bounds right, but not a chunk's. Merging those of the pages, it compares fixed-length
 *       values as unsigned bytes, and passes over a page that has no bounds because it holds a NaN.
 *   <li>Float bounds leave NaN out, so a NaN may occur unless the NaNs were counted. A NaN as a bound spoils both.
 *   <li>A bound of a string may be cut, and one of zero may have either sign, so neither is taken for a value. Nor
 *       is text that is not UTF-8.
 *   <li>Writers disagree on whether the NULLs of a struct count as NULLs of its fields.
 * </ul>
 */
public final class StatisticsReader {
    private static final long UNKNOWN = -1;

    private final LeafColumn column;
    private final boolean sortsSigned;
    private final boolean trustsBounds;
    private final boolean trustsChunkBounds;

    public StatisticsReader(FileMetaData footer, LeafColumn column) {
        this.column = column;
        sortsSigned = !column.storesBytes()
                && column.conversion() != StoredConversion.UNSIGNED_INT32
                && column.conversion() != StoredConversion.UNSIGNED_INT64;
        List<ColumnOrder> orders = footer.getColumn_orders();
        boolean declared = orders != null && column.ordinal() < orders.size();
        String writer = Objects.requireNonNullElse(footer.getCreated_by(), "");
        trustsBounds = hasOrder(column, writer)
                && (declared ? orders.get(column.ordinal()).isSet() : sortsSigned);
        trustsChunkBounds = !mergesPagesWrongly(column, writer);
    }

    private static boolean hasOrder(LeafColumn column, String writer) {
        return switch (column.conversion()) {
            case INT96_TIMESTAMP, INTERVAL -> false;
            case BIG_ENDIAN_DECIMAL ->
                !writer.startsWith("parquet-cpp version")
                        && !(writer.startsWith("parquet-rs") && column.physicalType() == Type.BYTE_ARRAY);
            default -> true;
        };
    }

    /** Polars' writer descends from Arrow2's, and its early versions go by that name. */
    private static boolean mergesPagesWrongly(LeafColumn column, String writer) {
        return (writer.startsWith("Polars") || writer.startsWith("Arrow2"))
                && (column.type().isFloating() || column.physicalType() == Type.FIXED_LEN_BYTE_ARRAY);
    }

    ChunkStatistics ofChunk(@Nullable ColumnMetaData chunk, long rows) {
        Statistics stated = chunk != null && chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
        Range range = trustsChunkBounds ? range(stated) : Range.ALL;
        long nulls = nullCount(stated.isSetNull_count() ? stated.getNull_count() : UNKNOWN, rows);
        if (nulls == rows && !range.equals(Range.ALL)) {
            return new ChunkStatistics(Bounds.UNKNOWN, false, false, UNKNOWN);
        }
        long nans = stated.isSetNan_count() ? stated.getNan_count() : UNKNOWN;
        boolean minIsValue = isValue(range.min(), stated.isSetIs_min_value_exact(), stated.isIs_min_value_exact());
        boolean maxIsValue = isValue(range.max(), stated.isSetIs_max_value_exact(), stated.isIs_max_value_exact());
        return new ChunkStatistics(
                nulls == rows ? Bounds.ONLY_NULL : bounds(range, nulls, nans),
                minIsValue,
                maxIsValue && !mayHoldNan(nans),
                nulls);
    }

    /** The bounds of one page of {@code rows} rows. Each list of {@code index} that is present has an entry for it. */
    public Bounds ofPage(ColumnIndex index, int page, long rows) {
        long nulls = nullCount(index.isSetNull_counts() ? index.getNull_counts().get(page) : UNKNOWN, rows);
        if (index.getNull_pages().get(page)) {
            // Some writers mark a page so when they merely have no bounds for it, as happens beside a NaN.
            boolean isConfirmed = nulls == rows
                    || (column.optional()
                            && !index.isSetNull_counts()
                            && !column.type().isFloating());
            return isConfirmed ? Bounds.ONLY_NULL : Bounds.UNKNOWN;
        }
        Range range =
                range(index.getMin_values().get(page), index.getMax_values().get(page));
        return bounds(
                range, nulls, index.isSetNan_counts() ? index.getNan_counts().get(page) : UNKNOWN);
    }

    private long nullCount(long stated, long rows) {
        if (column.type().equals(DataType.NULL)) {
            return rows;
        }
        if (!column.optional()) {
            return 0;
        }
        boolean mayOmitParents = column.nesting().isInGroup() && stated != rows;
        return stated >= 0 && stated <= rows && !mayOmitParents ? stated : UNKNOWN;
    }

    private Bounds bounds(Range range, long nulls, long nans) {
        return new Bounds(nulls != 0, mayHoldNan(nans) ? List.of(range, Range.nan(column.type())) : List.of(range));
    }

    private boolean mayHoldNan(long nans) {
        return column.type().isFloating() && nans != 0;
    }

    private boolean isValue(@Nullable Scalar bound, boolean isMarked, boolean markedExact) {
        if (bound == null || (column.type().isFloating() && bound.asDouble() == 0)) {
            return false;
        }
        boolean isExact = isMarked ? markedExact : !column.type().isBytes();
        return isExact && (!column.type().isText() || Utf8Check.isValid(bound.bytes(), 0, bound.bytes().length));
    }

    private Range range(Statistics stated) {
        boolean isDeprecated = !stated.isSetMin_value() && !stated.isSetMax_value() && sortsSigned;
        return isDeprecated ? range(stated.min, stated.max) : range(stated.min_value, stated.max_value);
    }

    private Range range(@Nullable ByteBuffer plainMin, @Nullable ByteBuffer plainMax) {
        Scalar min = decode(plainMin);
        Scalar max = decode(plainMax);
        boolean isInverted = min != null && max != null && min.compareTo(max) > 0;
        return isInverted || Range.isNan(min) || Range.isNan(max) ? Range.ALL : new Range(min, max);
    }

    private @Nullable Scalar decode(@Nullable ByteBuffer plain) {
        if (plain == null || !trustsBounds) {
            return null;
        }
        var bytes = new byte[plain.remaining()];
        plain.get(plain.position(), bytes);
        return column.decodeStatistic(bytes);
    }
}
