package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.OperatorFixture;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows are a partition, a place in it, and a value. */
class WindowExecTest extends OperatorFixture {
    private static final int PRECEDING = 20;
    private static final WindowFrame SLIDING = new WindowFrame(
            WindowFrame.Unit.ROWS,
            new WindowFrame.Offset(Scalar.ofLong(DataType.BIGINT, PRECEDING), true),
            new WindowFrame.Current(),
            WindowFrame.Exclusion.NO_OTHERS);

    /** Under a short budget, one partition is read from disk with cursors, and many fit in memory one by one. */
    @ParameterizedTest
    @CsvSource({"1,AMPLE", "1,SHORT", "300,AMPLE", "300,SHORT"})
    void computesEachKindOfCall(int partitions, Memory memory) {
        List<List<Long>> input = rows(40_000, i -> row(i % partitions, i, i * i % 997));
        List<WindowSpec> calls = List.of(
                call(Ranking.ROW_NUMBER, WindowFrame.DEFAULT),
                call(new WindowFunction.Shift(true, false), WindowFrame.DEFAULT, column(2), number(1L), number(-1L)),
                call(new WindowFunction.Pick(false, false), SLIDING, column(2), number(1L)),
                call(new WindowFunction.Aggregation(Aggregates.MAX, false), SLIDING, column(2)),
                call(new WindowFunction.Aggregation(Aggregates.COUNT, true), WindowFrame.DEFAULT, column(2)));
        var window =
                new WindowExec(table(input.reversed()), List.of(ascending(0)), List.of(ascending(1)), List.of(), calls);
        List<List<Long>> expected = input.stream().collect(Collectors.groupingBy(List::getFirst)).values().stream()
                .flatMap(partition -> withResults(partition).stream())
                .toList();
        assertSameInAnyOrder(rowsOf(window, memory), expected);
    }

    private static WindowSpec call(WindowFunction function, WindowFrame frame, BoundExpr... arguments) {
        return new WindowSpec(function, site(List.of(arguments)), List.of(arguments), null, frame);
    }

    private static List<List<Long>> withResults(List<List<Long>> partition) {
        List<Long> values = partition.stream().map(List::getLast).toList();
        var seen = new HashSet<Long>();
        var rows = new ArrayList<List<Long>>();
        for (int i = 0; i < values.size(); i++) {
            List<Long> frame = values.subList(Math.max(i - PRECEDING, 0), i + 1);
            seen.add(values.get(i));
            var row = new ArrayList<>(partition.get(i));
            row.add(i + 1L);
            row.add(i == 0 ? -1 : values.get(i - 1));
            row.add(frame.getFirst());
            row.add(frame.stream().max(Long::compare).orElseThrow());
            row.add((long) seen.size());
            rows.add(row);
        }
        return rows;
    }
}
