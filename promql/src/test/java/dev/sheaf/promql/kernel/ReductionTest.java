package dev.sheaf.promql.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

/** Workers split a group's values among them in any way, which must not show in the result. */
class ReductionTest {
    private static final double NAN = Double.NaN;
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @Test
    void sumsKeepSmallValuesBesideLargeOnes() {
        assertAtEverySplit(Reduction.SUM, 7, 3, 1e100, 4, -1e100);
        assertAtEverySplit(Reduction.AVG, 1.75, 3, 1e100, 4, -1e100);
        assertAtEverySplit(Reduction.SUM, INFINITY, 1, INFINITY, 2);
        assertAtEverySplit(Reduction.SUM, NAN, -INFINITY, 1, INFINITY);
    }

    @Test
    void aMeanOutlastsAnOverflowOfItsSum() {
        assertAtEverySplit(Reduction.AVG, 0x1p1023, 0x1p1023, 0x1p1023, 0x1p1023, 0x1p1023);
        assertAtEverySplit(Reduction.AVG, -INFINITY, 0x1p1023, 0x1p1023, -INFINITY);
    }

    @Test
    void nanIsTheExtremeOnlyOfNans() {
        assertAtEverySplit(Reduction.MIN, 2, NAN, 5, 2, NAN);
        assertAtEverySplit(Reduction.MAX, -2, NAN, -5, -2, NAN);
        assertAtEverySplit(Reduction.MAX, NAN, NAN, NAN);
    }

    @Test
    void variancesMerge() {
        assertAtEverySplit(Reduction.STDVAR, 9, 1_001, 1_003, 1_003, 1_009);
        assertAtEverySplit(Reduction.STDDEV, 3, 1_001, 1_003, 1_003, 1_009);
        assertAtEverySplit(Reduction.STDDEV, NAN, 1, INFINITY, 2);
    }

    private static void assertAtEverySplit(Reduction reduction, double expected, double... values) {
        for (int split = 0; split <= values.length; split++) {
            double[] first = new double[reduction.width()];
            double[] second = new double[reduction.width()];
            for (int i = 0; i < values.length; i++) {
                reduction.add(i < split ? first : second, 0, values[i]);
            }
            reduction.merge(first, 0, second);
            assertThat(reduction.result(first, 0))
                    .as("%s split at %d", reduction, split)
                    .isCloseTo(expected, within(1e-9));
        }
    }
}
