package dev.sheaf.datasource.series;

import static dev.sheaf.datasource.series.GenerateSeries.GENERATE_SERIES;
import static dev.sheaf.datasource.series.GenerateSeries.RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GenerateSeriesTest {
    private static final long MIN = Long.MIN_VALUE;
    private static final long MAX = Long.MAX_VALUE;
    private static final int LIMIT = 200_000;

    private static List<Long> integers(GenerateSeries function, long... arguments) {
        return scan(
                        function,
                        LongStream.of(arguments)
                                .mapToObj(n -> Scalar.ofLong(DataType.BIGINT, n))
                                .toList())
                .numbers();
    }

    private static List<String> dates(GenerateSeries function, String start, String stop, Interval step) {
        return scan(function, List.of(date(start), date(stop), Scalar.ofInterval(step)))
                .texts();
    }

    private static Scalar date(String text) {
        return Scalar.ofLong(DataType.DATE, LocalDate.parse(text).toEpochDay());
    }

    private static ScannedRows scan(GenerateSeries function, List<Scalar> arguments) {
        return ScannedRows.of(function.apply(arguments, Map.of()), LIMIT);
    }

    @Test
    void onlyGenerateSeriesIncludesTheStop() {
        assertThat(integers(GENERATE_SERIES, 2)).containsExactly(0L, 1L, 2L);
        assertThat(integers(RANGE, 2)).containsExactly(0L, 1L);
        assertThat(integers(GENERATE_SERIES, 5, -1, -3)).containsExactly(5L, 2L, -1L);
        assertThat(integers(RANGE, 5, -1, -3)).containsExactly(5L, 2L);
        assertThat(integers(RANGE, 5, 5)).isEmpty();
        assertThat(integers(GENERATE_SERIES, 5, 4, 7)).isEmpty();
    }

    @Test
    void morselsJoinUp() {
        assertThat(integers(RANGE, 150_001))
                .isEqualTo(LongStream.range(0, 150_001).boxed().toList());
    }

    @Test
    void endsOfBigintDoNotOverflow() {
        assertThat(integers(GENERATE_SERIES, MAX - 1, MAX)).containsExactly(MAX - 1, MAX);
        assertThat(integers(GENERATE_SERIES, MIN, MAX, MAX)).containsExactly(MIN, -1L, MAX - 1);
        assertThat(integers(GENERATE_SERIES, 0, MIN, MIN)).containsExactly(0L, MIN);
        assertThat(integers(GENERATE_SERIES, MIN, MAX)).hasSize(LIMIT).startsWith(MIN, MIN + 1);
    }

    @Test
    void eachMonthStartsFromTheOneBefore() {
        assertThat(dates(GENERATE_SERIES, "2023-01-31", "2023-03-28", new Interval(1, 0, 0)))
                .containsExactly("2023-01-31T00:00", "2023-02-28T00:00", "2023-03-28T00:00");
        assertThat(dates(RANGE, "2400-01-01", "2000-01-01", new Interval(-1, 0, 0)))
                .hasSize(4800)
                .endsWith("2000-02-01T00:00");
        assertThat(dates(RANGE, "2023-01-01", "2023-01-02", new Interval(0, 0, Interval.MICROS_PER_DAY / 2)))
                .containsExactly("2023-01-01T00:00", "2023-01-01T12:00");
    }

    @Test
    void nullGivesNoRows() {
        assertThat(scan(RANGE, List.of(Scalar.nullOf(DataType.NULL))).numbers()).isEmpty();
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> integers(RANGE, 1, 2, 0)).hasMessage("range cannot step by zero");
        assertThatThrownBy(() -> scan(RANGE, List.of(Scalar.ofText("a")))).hasMessageContaining("was given [VARCHAR]");
        assertThatThrownBy(() -> dates(RANGE, "2023-01-01", "2024-01-01", new Interval(1, -30, 0)))
                .hasMessageContaining("opposite signs");
    }
}
