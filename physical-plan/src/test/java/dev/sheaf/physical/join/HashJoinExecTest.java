package dev.sheaf.physical.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.OperatorFixture;
import dev.sheaf.physical.pipeline.Exec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows are a key and a value. */
class HashJoinExecTest extends OperatorFixture {
    private static final List<Long> PADDING = row(null, null);
    private static final List<JoinKey> KEY = List.of(new JoinKey(column(0), column(0), false, null));
    private static final BoundExpr PROBE_VALUE_IS_LESS =
            new BoundExpr.Call(new Operation.Compare(Comparison.LESS), List.of(column(1), column(3)), DataType.BOOLEAN);

    static Stream<Arguments> modes() {
        return Stream.of(JoinMode.values())
                .filter(mode -> mode != JoinMode.SINGLE && mode != JoinMode.NULL_AWARE_MARK)
                .flatMap(mode -> Stream.of(Memory.values()).map(memory -> Arguments.of(mode, memory)));
    }

    @ParameterizedTest
    @MethodSource("modes")
    void joinsOnAKeyAndAResidual(JoinMode mode, Memory memory) {
        List<List<Long>> probe = rows(9_000, i -> row(scattered(i, 30_011), i % 7));
        List<List<Long>> build = rows(50_000, i -> row(scattered(i, 20_011), i % 5));
        var join = new HashJoinExec(mode, table(probe), table(build), KEY, List.of(), PROBE_VALUE_IS_LESS, null);
        assertSameInAnyOrder(rowsOf(join, memory), expected(mode, probe, build));
    }

    @ParameterizedTest
    @MethodSource("modes")
    void joinsOneGiantKey(JoinMode mode, Memory memory) {
        List<List<Long>> probe = List.of(row(1L, 3L), row(1L, 9L), row(2L, 0L));
        List<List<Long>> build = rows(60_000, i -> row(1L, i % 5));
        var join = new HashJoinExec(mode, table(probe), table(build), KEY, List.of(), PROBE_VALUE_IS_LESS, null);
        assertSameInAnyOrder(rowsOf(join, memory), expected(mode, probe, build));
    }

    @Test
    void aSecondMatchOfASingleJoinIsAnError() {
        var join = new HashJoinExec(JoinMode.SINGLE, keys(1L), keys(1L, 1L), KEY, List.of(), null, null);
        assertFails(ErrorKind.DATA, "more than one row", run(join));
    }

    @Test
    void aNullMakesAMissingKeyUnknown() {
        Exec probe = keys(1L, 2L, null);
        assertThat(rowsOf(
                        new HashJoinExec(JoinMode.NULL_AWARE_MARK, probe, keys(1L, null), KEY, List.of(), null, null)))
                .containsExactly(row(1L, 1L), row(2L, null), row(null, null));
        assertThat(rowsOf(new HashJoinExec(JoinMode.NULL_AWARE_MARK, probe, keys(), KEY, List.of(), null, null)))
                .containsExactly(row(1L, 0L), row(2L, 0L), row(null, 0L));
    }

    @Test
    void nullsMatchIfTheKeySaysSo() {
        List<JoinKey> key = List.of(new JoinKey(column(0), column(0), true, null));
        assertThat(rowsOf(new HashJoinExec(JoinMode.INNER, keys(1L, null), keys(null, 2L), key, List.of(), null, null)))
                .containsExactly(row(null, null));
    }

    private static Exec keys(Long... keys) {
        return table(1, Arrays.stream(keys).map(key -> row(key)).toList());
    }

    private static List<List<Long>> expected(JoinMode mode, List<List<Long>> probe, List<List<Long>> build) {
        List<Matched> probed = match(probe, build, (own, other) -> own.get(1) < other.get(1));
        List<Matched> built = match(build, probe, (own, other) -> other.get(1) < own.get(1));
        Stream<List<Long>> pairs =
                probed.stream().flatMap(each -> each.matches.stream().map(other -> concat(each.row, other)));
        Stream<List<Long>> loneProbes = having(probed, false).map(row -> concat(row, PADDING));
        Stream<List<Long>> loneBuilds = having(built, false).map(row -> concat(PADDING, row));
        Stream<List<Long>> rows = switch (mode) {
            case INNER -> pairs;
            case PROBE_OUTER, SINGLE -> Stream.concat(pairs, loneProbes);
            case BUILD_OUTER -> Stream.concat(pairs, loneBuilds);
            case FULL -> Stream.concat(pairs, Stream.concat(loneProbes, loneBuilds));
            case PROBE_SEMI -> having(probed, true);
            case PROBE_ANTI -> having(probed, false);
            case PROBE_MARK, NULL_AWARE_MARK -> probed.stream().map(Matched::marked);
            case BUILD_SEMI -> having(built, true);
            case BUILD_ANTI -> having(built, false);
            case BUILD_MARK -> built.stream().map(Matched::marked);
        };
        return rows.toList();
    }

    private record Matched(List<Long> row, List<List<Long>> matches) {
        List<Long> marked() {
            return concat(row, List.of(matches.isEmpty() ? 0L : 1L));
        }
    }

    private static List<Matched> match(
            List<List<Long>> rows, List<List<Long>> others, BiPredicate<List<Long>, List<Long>> residual) {
        Map<Long, List<List<Long>>> byKey =
                others.stream().filter(row -> row.getFirst() != null).collect(Collectors.groupingBy(List::getFirst));
        return rows.stream()
                .map(row -> new Matched(
                        row,
                        byKey.getOrDefault(row.getFirst(), List.of()).stream()
                                .filter(other -> residual.test(row, other))
                                .toList()))
                .toList();
    }

    private static Stream<List<Long>> having(List<Matched> rows, boolean hasMatch) {
        return rows.stream().filter(each -> each.matches.isEmpty() != hasMatch).map(Matched::row);
    }

    private static List<Long> concat(List<Long> left, List<Long> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
