package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded values, vectors of every encoding and selections, with garbage wherever the contracts allow it. */
public final class RandomColumns {
    public static final DataType NARROW_DECIMAL = DataType.decimal(15, 2);
    public static final DataType WIDE_DECIMAL = DataType.decimal(38, 2);
    public static final List<DataType> TYPES = List.of(
            DataType.BOOLEAN,
            DataType.INTEGER,
            DataType.BIGINT,
            NARROW_DECIMAL,
            WIDE_DECIMAL,
            DataType.DOUBLE,
            DataType.INTERVAL,
            DataType.VARCHAR);

    private static final long[] EDGE_LONGS = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -(1L << 62) - 1, -(1L << 44), 1L << 44, 1L << 62, Long.MAX_VALUE
    };
    private static final double[] EDGE_DOUBLES = {
        0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
    };
    private static final List<String> SYLLABLES = List.of("", "a", "b", "é", "abcdefgh");

    private final Random random;
    private final MemoryReservation memory = MemoryReservation.unbudgeted();
    private final Map<DataType, DictionaryVector> dictionaries = new HashMap<>();

    public RandomColumns(Random random) {
        this.random = random;
    }

    /** Values come from small domains, so that they often tie. {@code edges} mixes in the type's extremes. */
    public Scalar value(DataType type, boolean edges) {
        boolean edge = edges && random.nextInt(4) == 0;
        long small = random.nextInt(-6, 7);
        return switch (type.kind()) {
            case BOOLEAN -> Scalar.ofBoolean(random.nextBoolean());
            case BIGINT -> Scalar.ofLong(type, edge ? EDGE_LONGS[random.nextInt(EDGE_LONGS.length)] : small);
            case DECIMAL -> {
                int shift = edge ? random.nextInt(type.precision() > 18 ? 4 : 2) * 31 : 0;
                yield Scalar.ofUnscaled(type, BigInteger.valueOf(small).shiftLeft(shift));
            }
            case DOUBLE ->
                Scalar.ofDouble(type, edge ? EDGE_DOUBLES[random.nextInt(EDGE_DOUBLES.length)] : small / 4.0);
            case INTERVAL ->
                Scalar.ofInterval(new Interval(
                        random.nextInt(-1, 2), 30 * random.nextInt(-1, 2), small * Interval.MICROS_PER_DAY / 2));
            case VARCHAR -> Scalar.ofText(pick(SYLLABLES) + pick(SYLLABLES));
            default -> Scalar.ofLong(type, small);
        };
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Empty, dense or sparse. */
    public Selection rows(int end) {
        int keepOneIn = pick(List.of(1, 1, 2, 9));
        if (keepOneIn == 1) {
            return Selection.first(random.nextInt(10) == 0 ? 0 : end);
        }
        var rows = new Selection();
        int count = 0;
        for (int row = 0; row < end; row++) {
            rows.rows()[count] = row;
            count += random.nextInt(keepOneIn) == 0 ? 1 : 0;
        }
        return rows.setCount(count);
    }

    public Vector column(DataType type, Selection rows) {
        return switch (random.nextInt(8)) {
            case 0 -> new ConstantVector(random.nextInt(4) == 0 ? Scalar.nullOf(type) : value(type, true));
            case 1 -> DictionaryVector.view(flat(type, 9), ids(rows, 9));
            case 2, 3, 4 -> dictionary(type, rows);
            default -> flat(type, rows.end());
        };
    }

    /** The same dictionary tends to come again, as within a row group. */
    private DictionaryVector dictionary(DataType type, Selection rows) {
        DictionaryVector dictionary = dictionaries.get(type);
        if (dictionary == null || random.nextInt(4) == 0) {
            int size = pick(List.of(1, 3, 20, 150, Batch.CAPACITY + 5));
            dictionary = new DictionaryVector(flat(type, size), size, DictionaryVector.nextGeneration(), new int[0]);
            dictionaries.put(type, dictionary);
        }
        return dictionary.withIds(ids(rows, dictionary.size()));
    }

    private int[] ids(Selection rows, int size) {
        int[] ids = new int[Batch.CAPACITY];
        Arrays.fill(ids, -1);
        for (int i = 0; i < rows.count(); i++) {
            ids[rows.rows()[i]] = random.nextInt(size);
        }
        return ids;
    }

    private FlatVector flat(DataType type, int size) {
        FlatVector vector = FlatVector.allocate(type, size, memory);
        boolean edges = random.nextBoolean();
        boolean nulls = random.nextBoolean();
        for (int position = 0; position < size; position++) {
            vector.set(position, value(type, edges));
            if (nulls && random.nextInt(4) == 0) {
                vector.setNull(position);
                spoil(vector, position);
            }
        }
        if (type.isDecimal() && random.nextInt(4) == 0) {
            ((FixedVector) vector).widen();
        }
        return vector;
    }

    private void spoil(FlatVector vector, int position) {
        switch (vector) {
            case NestedVector _ -> throw new IllegalArgumentException("Not generated");
            case FixedVector fixed -> fixed.values()[position] = random.nextLong();
            case BytesVector bytes -> bytes.starts()[position] = -7;
        }
    }
}
