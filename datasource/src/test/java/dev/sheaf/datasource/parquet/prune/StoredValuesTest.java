package dev.sheaf.datasource.parquet.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.Nesting;
import dev.sheaf.datasource.parquet.meta.StoredConversion;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StoredValuesTest {
    private static @Nullable List<String> hex(
            Scalar value, Type physical, int width, DataType type, StoredConversion conversion) {
        List<byte[]> encodings = StoredValues.encodings(
                value, new LeafColumn("c", 0, physical, width, Nesting.OPTIONAL, type, conversion));
        return encodings == null
                ? null
                : encodings.stream().map(HexFormat.of()::formatHex).toList();
    }

    @Test
    void integersTakeTheWidthOfTheFile() {
        assertThat(hex(Scalar.ofLong(DataType.BIGINT, -8), Type.INT32, 4, DataType.TINYINT, StoredConversion.NONE))
                .containsExactly("f8ffffff");
        assertThat(hex(
                        Scalar.ofLong(DataType.BIGINT, 1L << 31),
                        Type.INT32,
                        4,
                        DataType.BIGINT,
                        StoredConversion.UNSIGNED_INT32))
                .containsExactly("00000080");
    }

    @Test
    void decimalsTakeTheScaleOfTheFile() {
        DataType stored = DataType.decimal(5, 1);
        DataType asked = DataType.decimal(9, 2);
        assertThat(hex(
                        Scalar.ofLong(asked, -350),
                        Type.FIXED_LEN_BYTE_ARRAY,
                        3,
                        stored,
                        StoredConversion.BIG_ENDIAN_DECIMAL))
                .containsExactly("ffffdd");
        assertThat(hex(Scalar.ofLong(asked, -351), Type.INT32, 4, stored, StoredConversion.NONE))
                .isEmpty();
        assertThat(hex(Scalar.ofLong(asked, -350), Type.BYTE_ARRAY, 0, stored, StoredConversion.BIG_ENDIAN_DECIMAL))
                .isNull();
    }

    @Test
    void zeroHasTwoEncodingsAndNanTooMany() {
        assertThat(ofReal(0)).containsExactly("00000000", "00000080");
        assertThat(ofReal(Double.NaN)).isNull();
        assertThat(ofReal(0.1)).isEmpty();
    }

    private static @Nullable List<String> ofReal(double value) {
        return hex(Scalar.ofDouble(DataType.DOUBLE, value), Type.FLOAT, 4, DataType.REAL, StoredConversion.FLOAT);
    }

    @Test
    void timestampsTakeTheUnitOfTheFile() {
        assertThat(ofTimestamp(2000, StoredConversion.MILLIS_TO_MICROS)).containsExactly("0200000000000000");
        assertThat(ofTimestamp(2001, StoredConversion.MILLIS_TO_MICROS)).isEmpty();
        assertThat(ofTimestamp(2000, StoredConversion.NANOS_TO_MICROS)).isNull();
    }

    private static @Nullable List<String> ofTimestamp(long micros, StoredConversion conversion) {
        return hex(Scalar.ofLong(DataType.TIMESTAMPTZ, micros), Type.INT64, 8, DataType.TIMESTAMPTZ, conversion);
    }
}
