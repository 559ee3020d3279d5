package dev.sheaf.iceberg.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.datasource.parquet.write.EncodedFile;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The counts and bounds that a manifest records of a file. */
final class FileMetrics {
    /** Strings' bounds are cut to this many characters, and BLOBs' to as many bytes. */
    private static final int BOUND_LENGTH = 32;

    private FileMetrics() {}

    static Metrics of(EncodedFile file, Schema schema) {
        Map<Integer, Long> sizes = new HashMap<>();
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, Long> nans = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (EncodedFile.Leaf leaf : file.leaves()) {
            Type type = schema.findType(leaf.id());
            sizes.put(leaf.id(), leaf.bytes());
            values.put(leaf.id(), file.rows());
            nulls.put(leaf.id(), leaf.nulls());
            if (leaf.nans() >= 0 && (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE)) {
                nans.put(leaf.id(), leaf.nans());
            }
            if (!isNan(leaf.min()) && !isNan(leaf.max())) {
                lower.compute(leaf.id(), (_, _) -> bound(type, leaf.min(), false));
                upper.compute(leaf.id(), (_, _) -> bound(type, leaf.max(), true));
            }
        }
        return new Metrics(file.rows(), sizes, values, nulls, nans, lower, upper);
    }

    private static boolean isNan(@Nullable Object value) {
        return value instanceof Number number && Double.isNaN(number.doubleValue());
    }

    /** Null if there is none, as for an upper bound that cannot be cut. */
    private static @Nullable ByteBuffer bound(Type type, @Nullable Object physical, boolean isUpper) {
        if (physical == null) {
            return null;
        }
        return switch (type.typeId()) {
            case DECIMAL -> {
                BigInteger unscaled = physical instanceof byte[] bytes
                        ? new BigInteger(bytes)
                        : BigInteger.valueOf(((Number) physical).longValue());
                yield Conversions.toByteBuffer(type, new BigDecimal(unscaled, ((Types.DecimalType) type).scale()));
            }
            case STRING -> {
                var text = new String((byte[]) physical, UTF_8);
                yield Conversions.toByteBuffer(
                        type,
                        isUpper
                                ? UnicodeUtil.truncateStringMax(text, BOUND_LENGTH)
                                : UnicodeUtil.truncateStringMin(text, BOUND_LENGTH));
            }
            case BINARY, FIXED -> {
                ByteBuffer bytes = ByteBuffer.wrap((byte[]) physical);
                yield isUpper
                        ? BinaryUtil.truncateBinaryMax(bytes, BOUND_LENGTH)
                        : BinaryUtil.truncateBinaryMin(bytes, BOUND_LENGTH);
            }
            // Readers disagree on their order.
            case UUID -> null;
            default -> Conversions.toByteBuffer(type, physical);
        };
    }
}
