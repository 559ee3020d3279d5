package dev.sheaf.exec.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.EdgeValues;
import dev.sheaf.exec.vector.NestedWriter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NestedEncodingTest {
    static List<DataType> types() {
        return EdgeValues.types();
    }

    @ParameterizedTest
    @MethodSource("types")
    void pairsComeBackAndSortAsTheirElementsDo(DataType type) {
        var values = new ArrayList<>(EdgeValues.of(type));
        values.add(Scalar.nullOf(type));
        for (Scalar first : values) {
            for (Scalar second : values) {
                Scalar pair = list(first, second);
                assertThat(pair.elements())
                        .usingElementComparator(Scalar::compareTo)
                        .containsExactly(first, second);
                assertThat(pair).isGreaterThan(list(first));
                assertThat(Integer.signum(pair.compareTo(list(second, first))))
                        .as("%s", pair)
                        .isEqualTo(Integer.signum(first.compareTo(second)));
            }
        }
    }

    @Test
    void integersSortAcrossEveryWidth() {
        List<Scalar> numbers = IntStream.range(0, 126)
                .mapToObj(BigInteger.ONE::shiftLeft)
                .flatMap(power -> Stream.of(power, power.subtract(BigInteger.ONE), power.negate(), power.not()))
                .sorted()
                .map(number -> Scalar.ofUnscaled(DataType.decimal(38, 0), number))
                .toList();
        List<Scalar> lists = numbers.stream().map(NestedEncodingTest::list).toList();

        assertThat(lists).isSorted().flatExtracting(Scalar::elements).isEqualTo(numbers);
    }

    @Test
    void theDocumentedExampleHolds() {
        Scalar texts = list(Scalar.ofText("x"), Scalar.nullOf(DataType.VARCHAR));
        DataType type = DataType.struct(List.of(new Field("a", DataType.INTEGER), new Field("b", texts.type())));
        Scalar struct = NestedWriter.scalar(type, List.of(Scalar.ofLong(DataType.INTEGER, 300), texts));

        assertThat(struct.bytes()).asHexString().isEqualTo("22012C43427800FF00");
    }

    private static Scalar list(Scalar... elements) {
        return NestedWriter.scalar(DataType.list(elements[0].type()), List.of(elements));
    }
}
