package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists of values as vectors of every encoding, for checking tables and sorts against Java's own collections. */
public final class RandomKeys {
    public static final List<DataType> TYPES =
            List.of(DataType.BIGINT, DataType.VARCHAR, DataType.DOUBLE, DataType.decimal(38, 0), DataType.INTERVAL);

    private static final double[] ODD_DOUBLES = {0.0, -0.0, Double.NaN, -Double.NaN, Double.NEGATIVE_INFINITY};

    private RandomKeys() {}

    /** One of about {@code spread} values, or now and then NULL. */
    public static Scalar value(DataType type, int spread, Random random) {
        int pick = random.nextInt(spread);
        if (random.nextInt(50) == 0) {
            return Scalar.nullOf(type);
        }
        return switch (type.kind()) {
            case VARCHAR ->
                Scalar.ofText("a long shared prefix".substring(0, pick % 20)
                        + "\0".repeat(pick % 3)
                        + (pick / 60 == 0 ? "" : pick));
            case DOUBLE -> Scalar.ofDouble(type, pick < ODD_DOUBLES.length ? ODD_DOUBLES[pick] : pick - 9.5);
            case DECIMAL -> Scalar.ofBits(type, pick % 97 == 96 ? -5 : (pick - 3L) >> 63, pick - 3L);
            case INTERVAL -> Scalar.ofInterval(new Interval(pick % 2, 30 * (pick % 3), pick / 6));
            default -> Scalar.ofLong(type, pick);
        };
    }

    public static Vector vector(List<Scalar> values, DataType type, Random random) {
        boolean reversed = random.nextBoolean();
        FlatVector flat = FlatVector.allocate(type, values.size(), MemoryReservation.unbudgeted());
        int[] ids = IntStream.range(0, values.size())
                .map(row -> reversed ? values.size() - 1 - row : row)
                .toArray();
        IntStream.range(0, values.size()).forEach(row -> flat.set(ids[row], values.get(row)));
        return reversed ? new DictionaryVector(flat, values.size(), DictionaryVector.nextGeneration(), ids) : flat;
    }

    public static List<List<Scalar>> rows(List<DataType> types, int count, int spread, Random random) {
        return Stream.generate(() ->
                        types.stream().map(type -> value(type, spread, random)).toList())
                .limit(count)
                .toList();
    }

    public static Vector[] columns(List<List<Scalar>> rows, List<DataType> types, Random random) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> vector(rows.stream().map(row -> row.get(i)).toList(), types.get(i), random))
                .toArray(Vector[]::new);
    }

    public static RowBuffer buffer(List<List<Scalar>> rows, List<DataType> types, Random random) {
        var buffer = new RowBuffer(types, 0, MemoryReservation.unbudgeted());
        for (int from = 0; from < rows.size(); from += Batch.CAPACITY) {
            List<List<Scalar>> slice = rows.subList(from, Math.min(from + Batch.CAPACITY, rows.size()));
            buffer.append(columns(slice, types, random), Selection.first(slice.size()));
        }
        return buffer;
    }

    public static int compare(List<Scalar> left, List<Scalar> right) {
        return Arrays.compare(left.toArray(Scalar[]::new), right.toArray(Scalar[]::new));
    }

    /** Every type alone, and some together. */
    public static Stream<List<DataType>> keyTypes() {
        return Stream.concat(
                TYPES.stream().map(List::of),
                Stream.of(List.of(DataType.BIGINT, DataType.BIGINT), TYPES.subList(0, 3)));
    }
}
