package dev.sheaf.physical.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.Numbers;
import dev.sheaf.physical.OperatorFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The operators that keep no rows. */
class StreamingExecsTest extends OperatorFixture {
    private static final List<List<Long>> INPUT = rows(5_000, i -> row(i, scattered(i, 10)));

    @Test
    void aFilterDropsFalseAndNull() {
        assertThat(rowsOf(new FilterExec(table(INPUT), compare(1, Comparison.LESS, 3))))
                .isEqualTo(INPUT.stream()
                        .filter(row -> row.get(1) != null && row.get(1) < 3)
                        .toList());
    }

    @Test
    void aProjectionComputesEachColumn() {
        BoundExpr chain = call("+", call("+", call("*", column(0), number(2L)), column(0)), number(1L));
        assertThat(rowsOf(new ProjectExec(table(INPUT), List.of(column(1), chain, number(7L)))))
                .isEqualTo(rows(5_000, i -> row(scattered(i, 10), 3 * i + 1, 7L)));
    }

    @Test
    void aLimitKeepsTheOrderAndEndsAnEndlessInput() {
        assertThat(rowsOf(new LimitExec(Numbers.endless().scan(), 30_000, 3_000)))
                .isEqualTo(rows(3_000, i -> row(30_000 + i)));
    }

    @Test
    void aUnionGivesItsInputsInTurn() {
        var union = new UnionExec(List.of(
                table(INPUT.subList(0, 3_000)), table(2, List.of()), table(INPUT.subList(3_000, INPUT.size()))));
        assertThat(rowsOf(union)).isEqualTo(INPUT);
    }

    @Test
    void anExpansionGivesEachRowOncePerProjection() {
        var expand = new ExpandExec(
                table(List.of(row(1L), row(2L))),
                List.of(List.of(column(0), number(0L)), List.of(number(null), number(1L))));
        assertThat(rowsOf(expand)).containsExactly(row(1L, 0L), row(2L, 0L), row(null, 1L), row(null, 1L));
    }

    @Test
    void unnestingSpansBatchesAndPadsEmptyLists() {
        var unnest = new UnnestExec(
                table(List.of(row(3_000L), row(0L))), List.of(0), List.of(call("range", column(0))), true);
        assertThat(rowsOf(unnest)).isEqualTo(rows(3_001, i -> i < 3_000 ? row(3_000L, i, i + 1) : row(0L, null, null)));
    }

    private static BoundExpr call(String name, BoundExpr... arguments) {
        List<Argument> types = site(List.of(arguments)).arguments();
        var resolved = FunctionRegistry.builtIn().resolveScalar(name, types);
        DataType result = resolved.signature().result();
        return new BoundExpr.Call(new Operation.Invoke(resolved.function()), List.of(arguments), result);
    }
}
