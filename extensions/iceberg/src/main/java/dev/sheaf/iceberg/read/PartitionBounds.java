package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What the partitions of a file or a manifest say of the columns that they are computed from. PartitionBounds from
 * {@code month(sold)} = 648 to 649 put {@code sold} between 2024-01-01 and 2024-02-29. A bucket gives no bounds, but
 * rules out single values. A transform that is not known says nothing, as the format asks.
 */
record PartitionBounds(PartitionSpec spec, Values values) {
    private static final Pattern TRANSFORM = Pattern.compile("(\\w+)(?:\\[(\\d{1,9})])?");
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    interface Values {
        /** Of the partition field at {@code position}, which has the type {@code type}. */
        Bounds bounds(int position, DataType type);
    }

    /** A partition field. {@code parameter} is a width or a number of buckets. */
    private record Use(int position, String transform, int parameter) {}

    private Stream<Use> uses(ListedField source) {
        List<PartitionField> fields = spec.fields();
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).sourceId() == source.id())
                .boxed()
                .flatMap(i -> {
                    Matcher text = TRANSFORM.matcher(fields.get(i).transform().toString());
                    return text.matches()
                            ? Stream.of(new Use(
                                    i, text.group(1), text.group(2) == null ? 0 : Integer.parseInt(text.group(2))))
                            : Stream.empty();
                });
    }

    Bounds bounds(ListedField source) {
        return uses(source)
                .map(use -> bounds(use, source.loggedType()))
                .filter(bounds -> !bounds.ranges().contains(Range.ALL))
                .findFirst()
                .orElse(Bounds.UNKNOWN);
    }

    private Bounds bounds(Use use, DataType type) {
        return switch (use.transform()) {
            case "identity" -> values.bounds(use.position(), type);
            case "truncate" -> sources(use, type, range -> untruncated(range, use.parameter(), type));
            case "year" -> sources(use, DataType.INTEGER, range -> times(range, ChronoUnit.YEARS, type));
            case "month" -> sources(use, DataType.INTEGER, range -> times(range, ChronoUnit.MONTHS, type));
            case "day" -> sources(use, DataType.INTEGER, range -> times(range, ChronoUnit.DAYS, type));
            case "hour" -> sources(use, DataType.INTEGER, range -> times(range, ChronoUnit.HOURS, type));
            default -> Bounds.UNKNOWN;
        };
    }

    private Bounds sources(Use use, DataType resultType, UnaryOperator<Range> inverse) {
        Bounds results = values.bounds(use.position(), resultType);
        try {
            return new Bounds(
                    results.nulls(), results.ranges().stream().map(inverse).toList());
        } catch (ArithmeticException | DateTimeException pastTheEndOfTheType) {
            return Bounds.UNKNOWN;
        }
    }

    private static Range untruncated(Range results, int width, DataType type) {
        Scalar max = results.max();
        if (max == null) {
            return Range.ALL;
        }
        if (type.isBytes()) {
            return Range.upToAllStartingWith(results.min(), max);
        }
        BigInteger last = max.asDecimal().unscaledValue().add(BigInteger.valueOf(width - 1L));
        // Truncating one of the least integers wraps around to one of the greatest. That may predate a widening.
        boolean mayHaveWrapped = type.isInteger()
                && last.bitLength() > max.asDecimal().unscaledValue().bitLength()
                && (last.bitLength() == Integer.SIZE || last.bitLength() == Long.SIZE);
        return mayHaveWrapped ? Range.ALL : new Range(results.min(), Scalar.ofUnscaled(type, last));
    }

    /** Early writers rounded times before 1970 up, so a partition that is not positive may start one unit sooner. */
    private static Range times(Range results, ChronoUnit unit, DataType type) {
        if (results.min() == null || results.max() == null) {
            return Range.ALL;
        }
        long first = results.min().low();
        return new Range(
                Scalar.ofLong(type, start(first <= 0 ? first - 1 : first, unit, type)),
                Scalar.ofLong(type, start(results.max().low() + 1, unit, type) - 1));
    }

    private static long start(long count, ChronoUnit unit, DataType type) {
        ChronoUnit ticks = switch (type.kind()) {
            case DATE -> ChronoUnit.DAYS;
            case TIMESTAMP_NS -> ChronoUnit.NANOS;
            default -> ChronoUnit.MICROS;
        };
        return ticks.between(EPOCH, EPOCH.plus(count, unit));
    }

    boolean mayContain(ListedField source, Scalar value) {
        DataType type = source.loggedType();
        boolean hashesAlike = value.type().equals(type) || (isExact(value.type()) && isExact(type));
        return !hashesAlike
                || uses(source)
                        .filter(use -> use.transform().equals("bucket"))
                        .allMatch(use -> mayHoldBucketOf(use, value, type));
    }

    private static boolean isExact(DataType type) {
        return type.isInteger() || type.isDecimal();
    }

    /** A number that the column cannot hold is cut to one that it can, which only rules out less. */
    private boolean mayHoldBucketOf(Use use, Scalar value, DataType type) {
        Integer bucket = switch (type.kind()) {
            case INTEGER, BIGINT ->
                bucket(use, Types.LongType.get(), value.asDecimal().longValue());
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> bucket(use, Types.LongType.get(), value.low());
            case DECIMAL ->
                bucket(
                        use,
                        Types.DecimalType.of(type.precision(), type.scale()),
                        value.asDecimal().setScale(type.scale(), RoundingMode.DOWN));
            case VARCHAR, BLOB, UUID -> bucket(use, Types.BinaryType.get(), ByteBuffer.wrap(value.bytes()));
            default -> null;
        };
        return bucket == null
                || values.bounds(use.position(), DataType.INTEGER).mayBe(Scalar.ofLong(DataType.INTEGER, bucket));
    }

    private static Integer bucket(Use use, Type type, Object value) {
        return Transforms.bucket(use.parameter()).bind(type).apply(value);
    }
}
