package dev.sheaf.physical.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.PartialStates;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.physical.OperatorFixture;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows are a key and a value. The aggregates are the count, and the greatest value below 50,000. */
class AggregateExecsTest extends OperatorFixture {
    private static final List<BoundExpr> VALUE = List.of(column(1));
    private static final List<AggregateSpec> AGGREGATES = List.of(
            new AggregateSpec(Aggregates.COUNT, site(List.of()), List.of(), null),
            new AggregateSpec(Aggregates.MAX, site(VALUE), VALUE, compare(1, Comparison.LESS, 50_000)));

    @ParameterizedTest
    @EnumSource
    void groupsScatteredKeys(Memory memory) {
        assertGroups(rows(120_000, i -> row(scattered(i, 70_001), i)), memory);
    }

    @ParameterizedTest
    @EnumSource
    void workersShareTablesOfManyHashedKeys(Memory memory) {
        assertGroups(rows(400_000, i -> row(i % 11 == 0 ? null : i % 250_007 * 0x9E37_79B9_7F4A_7C15L, i)), memory);
    }

    @Test
    void repeatedStatesAreKeptOnce() {
        AggregateSpec count = new AggregateSpec(Aggregates.COUNT, site(VALUE), VALUE, null);
        AggregateSpec average = new AggregateSpec(Aggregates.AVG, site(VALUE), VALUE, null);
        AggregateSpec filtered =
                new AggregateSpec(Aggregates.COUNT, site(VALUE), VALUE, compare(1, Comparison.LESS, 5));
        AggregateSpec state =
                new AggregateSpec(PartialStates.column(Aggregates.SUM, site(VALUE), 0), site(VALUE), VALUE, null);

        assertThat(KeptStates.of(List.of(count, state, filtered, average)).kept())
                .containsExactly(average, filtered);
    }

    @ParameterizedTest
    @EnumSource
    void groupsSortedKeysThatSpanBatches(Memory memory) {
        assertGroups(rows(180_000, i -> row(i / 3 * 1_000_003, i)), memory);
    }

    @Test
    void aggregatesAllRows() {
        assertThat(rowsOf(new UngroupedAggregateExec(table(rows(60_000, i -> row(0L, i))), AGGREGATES, null)))
                .containsExactly(row(60_000L, 49_999L));
    }

    @Test
    void noRowsMakeNoGroupButOneTotal() {
        assertGroups(List.of(), Memory.AMPLE);
        assertThat(rowsOf(new UngroupedAggregateExec(table(2, List.of()), AGGREGATES, null)))
                .containsExactly(row(0L, null));
    }

    private void assertGroups(List<List<Long>> input, Memory memory) {
        List<List<Long>> expected =
                input.stream()
                        .collect(Collectors.groupingBy(row -> Optional.ofNullable(row.getFirst())))
                        .values()
                        .stream()
                        .map(group -> row(group.getFirst().getFirst(), (long) group.size(), greatest(group)))
                        .toList();
        assertSameInAnyOrder(
                rowsOf(new HashAggregateExec(table(2, input), List.of(column(0)), AGGREGATES), memory), expected);
    }

    private static Long greatest(List<List<Long>> group) {
        return group.stream()
                .map(List::getLast)
                .filter(value -> value < 50_000)
                .max(Long::compare)
                .orElse(null);
    }
}
