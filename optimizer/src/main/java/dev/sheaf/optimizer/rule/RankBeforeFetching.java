package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.optimizer.shape.Access;
import dev.sheaf.optimizer.shape.RankShape;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes a top-k of wide rows find its winners' keys first, from the few columns that decide them. A semi join with
 * those keys then filters the scan of whole rows, which so decompresses only the pages that hold a winner. A top-k alone
 * would also fetch every row that leads for a while, and those lie in most pages.
 *
 * <p>Rows that tie with a winner on every key pass the join too, so the top-k stays above it.
 */
public final class RankBeforeFetching {
    /** About the rows of a small page. With more winners than pages, every page is read anyway. */
    private static final double TABLE_ROWS_PER_WINNER = 20_000;

    /** The deciding columns are read twice, at worst. */
    private static final double MAX_DECIDING_SHARE = 0.25;

    private RankBeforeFetching() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, RankBeforeFetching::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof PlanNode.Limit limit
                && limit.input() instanceof PlanNode.Sort(PlanNode rows, List<SortKey> keys))) {
            return node;
        }
        RankShape ranking = RankShape.of(limit);
        Access access = Access.of(rows);
        if (ranking == null
                || access == null
                || !(access.leaf() instanceof PlanNode.Scan scan)
                || !scan.table().skipsPages()
                || ranking.rows() * TABLE_ROWS_PER_WINNER > scan.table().rowCount()) {
            return node;
        }
        Set<Column> keyColumns = keys.stream().map(SortKey::column).collect(Collectors.toSet());
        List<Assignment> keyValues = access.outputs().stream()
                .filter(output -> keyColumns.contains(output.column()))
                .toList();
        var deciding = new Access(scan, access.conjuncts(), keyValues);
        PlanNode.Scan narrow = narrow(scan, deciding.expressions());
        if (deciding.expressions().stream().anyMatch(Exprs::isVolatile)
                || !keyValues.stream().allMatch(RankBeforeFetching::filtersScan)
                || bytesPerRow(narrow) >= MAX_DECIDING_SHARE * bytesPerRow(scan)) {
            return node;
        }
        PlanCopier.Copy winners =
                PlanCopier.copy(new PlanNode.Limit(new PlanNode.Sort(deciding.over(narrow), keys), 0, ranking.rows()));
        Expr isWinner = Exprs.and(keyValues.stream()
                .map(key -> Exprs.compare(
                        Comparison.NOT_DISTINCT,
                        key.column().ref(),
                        winners.of(key.column()).ref()))
                .toList());
        var fetched = new PlanNode.Join(JoinKind.Plain.SEMI, rows, winners.node(), isWinner);
        return new PlanNode.Limit(new PlanNode.Sort(fetched, keys), limit.offset(), limit.count());
    }

    /** Whether a join on this key can give the scan a dynamic filter. */
    private static boolean filtersScan(Assignment key) {
        return Exprs.columns(key.value()).size() == 1
                && Exprs.isSafe(key.value())
                && !key.value().type().isNested();
    }

    private static PlanNode.Scan narrow(PlanNode.Scan scan, List<Expr> expressions) {
        Set<Column> read = expressions.stream()
                .flatMap(expr -> Exprs.columns(expr).stream())
                .collect(Collectors.toSet());
        List<Integer> kept = IntStream.range(0, scan.columns().size())
                .filter(i -> read.contains(scan.columns().get(i)))
                .boxed()
                .toList();
        return new PlanNode.Scan(
                scan.table(),
                kept.stream().map(scan.fields()::get).toList(),
                kept.stream().map(scan.columns()::get).toList());
    }

    private static double bytesPerRow(PlanNode.Scan scan) {
        return scan.fields().stream()
                .mapToDouble(field -> scan.table().statistics(field).bytesPerRow())
                .sum();
    }
}
