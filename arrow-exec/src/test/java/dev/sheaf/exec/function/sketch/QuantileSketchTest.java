package dev.sheaf.exec.function.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuantileSketchTest {
    /** Neighbours lie far apart, so a rank that is off by one shows. In doubles, 0.07 times 100 is above 7. */
    @ParameterizedTest
    @EnumSource(QuantileSketch.Kind.class)
    void aQuantileHasTheRankOfTheDiscreteOne(QuantileSketch.Kind kind) {
        for (int count : new int[] {1, 2, 3, 4, 10, 25, 99, 100, 101}) {
            double[] values = IntStream.range(-count / 2, count - count / 2)
                    .mapToDouble(i -> Math.signum(i) * Math.pow(2, Math.abs(i)))
                    .toArray();
            QuantileSketch sketch = kind.empty();
            Arrays.stream(values).forEach(sketch::add);
            for (int percent = 0; percent <= 100; percent++) {
                int rank = Math.max(Math.ceilDiv(percent * count, 100), 1);
                assertThat(sketch.quantile(percent / 100.0))
                        .as("percentile %d of %d values", percent, count)
                        .isCloseTo(values[rank - 1], withinPercentage(1.001));
            }
        }
    }
}
