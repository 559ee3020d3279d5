package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.shape.RankShape;
import dev.sheaf.physical.scan.BestRows;
import dev.sheaf.physical.scan.ScanProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Normalizes readers to {@link ScanShape}s, and asks each table only once what a set of conjuncts prunes. */
final class ScanShapes {
    /** A reader is trusted to stop early only if it would with this many times fewer passing rows than estimated. */
    private static final double DOUBT = 30;

    /** A limit costs one part at least, or this many rows of a larger part. */
    private static final double LEAST_ROWS_READ = 100_000;

    /** The chore of asking a remote store for a table's parts. Near chunks share a request, so fields add few. */
    private static final Object REQUESTS = "requests";

    private static final int REQUESTS_PER_PART = 2;

    private final BaseColumns base;
    private final boolean pruning;
    private final IdentityHashMap<PlanNode, Map<EarlyStop, ScanShape>> shapes = new IdentityHashMap<>();
    private final Map<Pruning, ScanProvider.Parts> parts = new HashMap<>();

    private record Pruning(Table table, List<Expr> conjuncts) {}

    ScanShapes(BaseColumns base, boolean pruning) {
        this.base = base;
        this.pruning = pruning;
    }

    ScanShape of(PlanNode.Scan scan, Dependencies.Leaf leaf, Estimator estimator) {
        return shapes.computeIfAbsent(leaf.node(), _ -> new HashMap<>())
                .computeIfAbsent(leaf.stop(), _ -> derive(scan, leaf, estimator));
    }

    private ScanShape derive(PlanNode.Scan scan, Dependencies.Leaf leaf, Estimator estimator) {
        Table table = scan.table();
        Map<Column, Expr> baseColumns = base.of(scan);
        List<Expr> conjuncts = leaf.access().conjuncts().stream()
                .map(each -> Exprs.substitute(each, baseColumns))
                .toList();
        ScanProvider.Parts left =
                parts.computeIfAbsent(new Pruning(table, pruning ? conjuncts : List.of()), this::prune);
        double rowsRead = table.rowCount() * left.shareOf(left.left());
        double rowsOut = estimator.rows(leaf.node());
        ScanShape.Visit visit = switch (leaf.stop()) {
            case EarlyStop.Never _ -> ScanShape.Visit.WHOLE;
            case EarlyStop.First(double rows) -> {
                double needed = rows / (conjuncts.isEmpty() ? 1 : passingShare(rowsOut, rowsRead));
                double least = Math.min(table.rowCount() / Math.max(left.count(), 1), LEAST_ROWS_READ);
                yield new ScanShape.Visit(Set.of(), Math.min(1, Math.max(needed, least) / Math.max(rowsRead, 1)));
            }
            case EarlyStop.Best(RankShape ranking) -> {
                List<Double> passing = ranking.terms().stream()
                        .map(term -> estimator.rows(new PlanNode.Filter(leaf.node(), term.condition())))
                        .map(rows -> passingShare(rows, rowsRead))
                        .toList();
                RankShape overBase =
                        ranking.substitute(leaf.access().definitions()).substitute(baseColumns);
                yield bestFirst(table, conjuncts, overBase, passing);
            }
        };
        return new ScanShape(
                conjuncts,
                chores(scan, conjuncts, left.count()),
                left,
                visit,
                rowsRead,
                Costs.buffer(rowsOut, leaf.access().outputs()));
    }

    private static Map<Object, Double> chores(PlanNode.Scan scan, List<Expr> conjuncts, int parts) {
        Table table = scan.table();
        var chores = new LinkedHashMap<Object, Double>();
        double perByte = Costs.PAGE_BYTE + (table.isRemote() ? Costs.REMOTE_BYTE : 0);
        for (int field : scan.fields()) {
            chores.put(
                    field, table.rowCount() * (table.statistics(field).bytesPerRow() * perByte + Costs.DECODE_VALUE));
        }
        if (table.isRemote() && !scan.fields().isEmpty()) {
            chores.put(REQUESTS, Costs.ROUND_TRIP + parts * REQUESTS_PER_PART * Costs.REQUEST);
        }
        conjuncts.forEach(conjunct -> chores.put(conjunct, table.rowCount() * Costs.EVALUATE));
        return chores;
    }

    private static double passingShare(double rowsPassing, double rowsRead) {
        return Math.min(1, rowsPassing / Math.max(rowsRead, 1)) / DOUBT;
    }

    /** {@code passing} holds the passing share of each term. Terms that rank parts differently read different parts. */
    private ScanShape.Visit bestFirst(Table table, List<Expr> conjuncts, RankShape ranking, List<Double> passing) {
        if (!(table instanceof ScanProvider provider)) {
            return ScanShape.Visit.WHOLE;
        }
        var shares = new HashMap<ScanShape.Order, Double>();
        for (int i = 0; i < ranking.terms().size(); i++) {
            RankShape.Term term = ranking.terms().get(i);
            var conditions = new ArrayList<>(Exprs.conjuncts(term.condition()));
            conditions.addAll(pruning ? List.of() : conjuncts);
            // A dynamic filter reaches a scan only if each of its terms is a function of one column.
            if (Exprs.columns(term.value()).size() != 1
                    || Stream.of(List.of(term.value()), conjuncts, conditions)
                            .flatMap(List::stream)
                            .anyMatch(Exprs::isVolatile)) {
                return ScanShape.Visit.WHOLE;
            }
            var wanted = new BestRows(
                    bind(term.value()),
                    term.end(),
                    ranking.rows(),
                    ranking.keepsTies(),
                    bind(pruning ? conjuncts : List.of()),
                    bind(conditions),
                    passing.get(i));
            shares.merge(new ScanShape.Order(term.value(), term.end()), provider.shareReadFor(wanted), Math::max);
        }
        double share = shares.values().stream()
                .mapToDouble(Double::doubleValue)
                .sorted()
                .sum();
        return new ScanShape.Visit(Set.copyOf(shares.keySet()), Math.min(1, share));
    }

    private ScanProvider.Parts prune(Pruning request) {
        if (!(request.table() instanceof ScanProvider provider)) {
            return ScanProvider.Parts.whole();
        }
        return provider.partsLeftByPruning(bind(request.conjuncts().stream()
                .filter(conjunct -> !Exprs.isVolatile(conjunct))
                .toList()));
    }

    private List<BoundExpr> bind(List<Expr> exprs) {
        return exprs.stream().map(this::bind).toList();
    }

    private BoundExpr bind(Expr expr) {
        return Exprs.bind(expr, column -> base.origin(column).field());
    }
}
