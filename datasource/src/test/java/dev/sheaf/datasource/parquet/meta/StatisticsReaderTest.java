package dev.sheaf.datasource.parquet.meta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.junit.jupiter.api.Test;

class StatisticsReaderTest {
    private static final int ROWS = 10;
    private static final LeafColumn INTEGER = leaf(Type.INT32, 4, DataType.INTEGER, StoredConversion.NONE);
    private static final LeafColumn UNSIGNED = leaf(Type.INT32, 4, DataType.BIGINT, StoredConversion.UNSIGNED_INT32);
    private static final LeafColumn DOUBLE = leaf(Type.DOUBLE, 8, DataType.DOUBLE, StoredConversion.NONE);
    private static final LeafColumn TEXT = leaf(Type.BYTE_ARRAY, 0, DataType.VARCHAR, StoredConversion.NONE);

    private final FileMetaData footer =
            new FileMetaData().setColumn_orders(List.of(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));

    private static LeafColumn leaf(Type physical, int width, DataType type, StoredConversion conversion) {
        return new LeafColumn("c", 0, physical, width, Nesting.OPTIONAL, type, conversion);
    }

    private static byte[] int32(int value) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array();
    }

    private static byte[] float64(double value) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(value)
                .array();
    }

    private static Statistics stated(byte[] min, byte[] max) {
        return new Statistics().setMin_value(min).setMax_value(max);
    }

    private static Range range(DataType type, long min, long max) {
        return new Range(Scalar.ofLong(type, min), Scalar.ofLong(type, max));
    }

    private ChunkStatistics read(LeafColumn column, Statistics stated) {
        return new StatisticsReader(footer, column).ofChunk(new ColumnMetaData().setStatistics(stated), ROWS);
    }

    @Test
    void missingStatisticsAreUnknownNotZero() {
        assertThat(read(INTEGER, new Statistics())).isEqualTo(new ChunkStatistics(Bounds.UNKNOWN, false, false, -1));
        assertThat(read(INTEGER, stated(int32(1), int32(5))).bounds().nulls()).isTrue();
        assertThat(read(INTEGER, new Statistics().setNull_count(0)).bounds())
                .isEqualTo(new Bounds(false, List.of(Range.ALL)));
        assertThat(read(INTEGER, new Statistics().setNull_count(ROWS)).bounds()).isEqualTo(Bounds.ONLY_NULL);
    }

    @Test
    void malformedOrContradictoryStatisticsAreUnknown() {
        assertThat(read(INTEGER, stated(int32(5), int32(1))).bounds()).isEqualTo(Bounds.UNKNOWN);
        assertThat(read(INTEGER, stated(new byte[3], new byte[9])).bounds()).isEqualTo(Bounds.UNKNOWN);
        assertThat(read(INTEGER, stated(int32(1), int32(5)).setNull_count(ROWS)).bounds())
                .isEqualTo(Bounds.UNKNOWN);
        assertThat(read(INTEGER, new Statistics().setNull_count(ROWS + 1)).nullCount())
                .isNegative();
    }

    @Test
    void stringBoundIsAValueOnlyIfMarkedExact() {
        ChunkStatistics read =
                read(TEXT, stated(new byte[] {'a'}, new byte[] {'b'}).setIs_min_value_exact(true));
        assertThat(read.bounds().ranges()).containsExactly(new Range(Scalar.ofText("a"), Scalar.ofText("b")));
        assertThat(read.minIsValue()).isTrue();
        assertThat(read.maxIsValue()).isFalse();
    }

    @Test
    void deprecatedBoundsCountOnlyForSignedNumbers() {
        Statistics old = new Statistics().setMin(int32(1)).setMax(int32(5));
        assertThat(read(INTEGER, old).bounds().ranges()).containsExactly(range(DataType.INTEGER, 1, 5));
        assertThat(read(TEXT, old).bounds()).isEqualTo(Bounds.UNKNOWN);
        assertThat(read(UNSIGNED, old).bounds()).isEqualTo(Bounds.UNKNOWN);
    }

    @Test
    void boundsNeedAKnownOrder() {
        LeafColumn int96 = leaf(Type.INT96, 12, DataType.TIMESTAMP, StoredConversion.INT96_TIMESTAMP);
        assertThat(read(int96, stated(new byte[12], new byte[12])).bounds()).isEqualTo(Bounds.UNKNOWN);
        footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT");
        LeafColumn decimal =
                leaf(Type.FIXED_LEN_BYTE_ARRAY, 4, DataType.decimal(9, 0), StoredConversion.BIG_ENDIAN_DECIMAL);
        assertThat(read(decimal, stated(int32(1), int32(5))).bounds()).isEqualTo(Bounds.UNKNOWN);
        footer.setColumn_orders(List.of(new ColumnOrder()));
        assertThat(read(INTEGER, stated(int32(1), int32(5))).bounds()).isEqualTo(Bounds.UNKNOWN);
        footer.unsetColumn_orders();
        assertThat(read(TEXT, stated(int32(1), int32(5))).bounds()).isEqualTo(Bounds.UNKNOWN);
    }

    @Test
    void unsignedBoundsCompareUnsigned() {
        assertThat(read(UNSIGNED, stated(int32(7), int32(-1))).bounds().ranges())
                .containsExactly(range(DataType.BIGINT, 7, 0xFFFF_FFFFL));
    }

    @Test
    void floatMaximumIsAValueOnlyIfNansAreKnownAbsent() {
        ChunkStatistics uncounted = read(DOUBLE, stated(float64(1), float64(5)));
        assertThat(uncounted.bounds().ranges()).hasSize(2).contains(Range.nan(DataType.DOUBLE));
        assertThat(uncounted.minIsValue()).isTrue();
        assertThat(uncounted.maxIsValue()).isFalse();
        ChunkStatistics counted = read(DOUBLE, stated(float64(1), float64(5)).setNan_count(0));
        assertThat(counted.bounds().ranges()).hasSize(1);
        assertThat(counted.maxIsValue()).isTrue();
    }

    @Test
    void nanAsABoundSpoilsBothAndZeroIsNoValue() {
        assertThat(read(DOUBLE, stated(float64(1), float64(Double.NaN)))
                        .bounds()
                        .ranges())
                .contains(Range.ALL);
        assertThat(read(DOUBLE, stated(float64(-0.0), float64(5))).minIsValue()).isFalse();
    }

    @Test
    void polarsIsTrustedForThePagesOfFloatsAndWideDecimalsButNotForTheirChunks() {
        footer.setCreated_by("Polars");
        ChunkStatistics floats = read(DOUBLE, stated(float64(1), float64(5)).setNull_count(2));
        assertThat(floats.bounds().ranges()).contains(Range.ALL);
        assertThat(floats.minIsValue()).isFalse();
        assertThat(floats.nullCount()).isEqualTo(2);
        LeafColumn decimal =
                leaf(Type.FIXED_LEN_BYTE_ARRAY, 4, DataType.decimal(9, 0), StoredConversion.BIG_ENDIAN_DECIMAL);
        byte[] one = {0, 0, 0, 1};
        assertThat(read(decimal, stated(one, one)).bounds()).isEqualTo(Bounds.UNKNOWN);
        ColumnIndex index = new ColumnIndex()
                .setNull_pages(List.of(false))
                .setMin_values(List.of(ByteBuffer.wrap(one)))
                .setMax_values(List.of(ByteBuffer.wrap(one)));
        assertThat(new StatisticsReader(footer, decimal).ofPage(index, 0, ROWS).ranges())
                .containsExactly(range(decimal.type(), 1, 1));
        assertThat(read(INTEGER, stated(int32(1), int32(5))).minIsValue()).isTrue();
    }

    @Test
    void floatPageWithoutBoundsMayHoldANan() {
        ColumnIndex index = new ColumnIndex().setNull_pages(List.of(true));
        assertThat(new StatisticsReader(footer, DOUBLE).ofPage(index, 0, ROWS)).isEqualTo(Bounds.UNKNOWN);
    }

    @Test
    void boundThatIsNotUtf8IsNoValue() {
        Statistics exact = stated(new byte[] {'a'}, new byte[] {-1}).setIs_max_value_exact(true);
        assertThat(read(TEXT, exact).maxIsValue()).isFalse();
    }

    @Test
    void nullPageMustAgreeWithItsCount() {
        ColumnIndex index = new ColumnIndex().setNull_pages(List.of(true, true)).setNull_counts(List.of(10L, -1L));
        var reader = new StatisticsReader(footer, INTEGER);
        assertThat(reader.ofPage(index, 0, ROWS)).isEqualTo(Bounds.ONLY_NULL);
        assertThat(reader.ofPage(index, 1, ROWS)).isEqualTo(Bounds.UNKNOWN);
    }
}
