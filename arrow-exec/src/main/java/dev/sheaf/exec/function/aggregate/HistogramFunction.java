package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code histogram}: a map from each value, or each of some bins, to its count, in the order of the keys.
 *
 * @param isExact whether a bin takes only its own value, and not also those down to the bin before
 */
record HistogramFunction(String name, boolean isExact) implements CollectingFunction {
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.size() < (isExact ? 2 : 1) || arguments.size() > 2) {
            return null;
        }
        DataType written = arguments.getFirst().type();
        DataType type = written.equals(DataType.NULL) ? DataType.INTEGER : written;
        DataType result = DataType.map(type, DataType.BIGINT);
        if (arguments.size() == 1) {
            return new Signature(List.of(type), result);
        }
        Scalar bins = arguments.getLast().constant();
        if (bins == null
                || bins.isNull()
                || bins.type().kind() != TypeKind.LIST
                || bins.elements().stream().anyMatch(Scalar::isNull)) {
            throw new SheafException(
                    ErrorKind.INVALID, "The bins of " + name + " must be a constant list without NULLs");
        }
        return Casts.exists(bins.type(), DataType.list(type)) && keyOfOthers(type) != null
                ? new Signature(List.of(type, DataType.list(type)), result)
                : null;
    }

    /** The key under which values are counted that no bin takes, or null for a type that has none. They are DuckDB's, where Sheaf has the value. */
    private static @Nullable Scalar keyOfOthers(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Scalar.TRUE;
            case TINYINT -> Scalar.ofLong(type, Byte.MAX_VALUE);
            case SMALLINT -> Scalar.ofLong(type, Short.MAX_VALUE);
            case INTEGER -> Scalar.ofLong(type, Integer.MAX_VALUE);
            case BIGINT, TIMESTAMP_NS -> Scalar.ofLong(type, Long.MAX_VALUE);
            case DECIMAL ->
                Scalar.ofUnscaled(type, BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE));
            case REAL, DOUBLE -> Scalar.ofDouble(type, Double.POSITIVE_INFINITY);
            case DATE -> Scalar.ofLong(type, LAST_DAY);
            case TIME -> Scalar.ofLong(type, TimeUnit.DAYS.toMicros(1) - 1);
            case TIMESTAMP, TIMESTAMPTZ -> Scalar.ofLong(type, TimeUnit.DAYS.toMicros(LAST_DAY + 1) - 1);
            case VARCHAR, BLOB -> Scalar.ofBytes(type, new byte[0]);
            default -> null;
        };
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        if (call.arguments().size() > 1) {
            return new Bins(Objects.requireNonNull(call.constant(1)), isExact, memory);
        }
        return new Frequencies(call.type(0), memory) {
            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                for (int i = 0; i < count; i++) {
                    var counts = new TreeMap<Scalar, Long>();
                    entriesOf(groups[i]).forEach(entry -> counts.put(valueOf(entry), countOf(entry)));
                    write(counts, results, i, memory);
                }
            }
        };
    }

    /** No values give NULL. */
    private static void write(Map<Scalar, Long> counts, FlatVector results, int row, MemoryReservation memory) {
        if (counts.isEmpty()) {
            results.setNull(row);
            return;
        }
        try (MemoryReservation scratch = memory.sibling()) {
            var writer = new NestedWriter(scratch);
            counts.forEach(
                    (key, count) -> writer.begin().add(key).addLong(count).end());
            writer.finish(results, row);
        }
    }

    /** Counts the positions of bins. That after the last stands for the values that none takes. */
    private static final class Bins extends Frequencies {
        private final DataType type;
        private final List<Scalar> bounds;
        private final boolean isExact;
        private final MemoryReservation memory;
        private final FixedVector positions;
        private final Selection present = new Selection();

        Bins(Scalar list, boolean isExact, MemoryReservation memory) {
            super(DataType.INTEGER, memory);
            this.type = list.type().element();
            this.bounds = List.copyOf(new TreeSet<>(list.elements()));
            this.isExact = isExact;
            this.memory = memory;
            this.positions = new FixedVector(Batch.CAPACITY, memory);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Selection rows = present.withoutNulls(selection, arguments[0]);
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                int found = Collections.binarySearch(bounds, arguments[0].get(row, type));
                positions.values()[row] = found >= 0 ? found : isExact ? bounds.size() : -found - 1;
            }
            super.add(groups, new Vector[] {positions}, rows);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            for (int i = 0; i < count; i++) {
                var counts = new LinkedHashMap<Scalar, Long>();
                if (entriesOf(groups[i]).findAny().isPresent()) {
                    bounds.forEach(bound -> counts.put(bound, 0L));
                }
                entriesOf(groups[i])
                        .forEach(
                                entry -> counts.merge(keyAt((int) valueOf(entry).low()), countOf(entry), Long::sum));
                write(counts, results, i, memory);
            }
        }

        private Scalar keyAt(int position) {
            return position < bounds.size() ? bounds.get(position) : Objects.requireNonNull(keyOfOthers(type));
        }
    }
}
