package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.physical.scan.ScanProvider;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Normalizes readers to {@link ScanShape}s, and asks each table only once what a set of conjuncts prunes. */
final class ScanShapes {
    private final BaseColumns base;
    private final boolean pruning;
    private final IdentityHashMap<PlanNode, ScanShape> shapes = new IdentityHashMap<>();
    private final Map<Pruning, ScanProvider.Parts> parts = new HashMap<>();

    private record Pruning(Table table, List<Expr> conjuncts) {}

    ScanShapes(BaseColumns base, boolean pruning) {
        this.base = base;
        this.pruning = pruning;
    }

    ScanShape of(PlanNode.Scan scan, Dependencies.Leaf leaf, Estimator estimator) {
        return shapes.computeIfAbsent(
                leaf.node(),
                node -> ScanShape.of(
                        scan,
                        leaf,
                        estimator.rows(node),
                        base,
                        conjuncts -> parts.computeIfAbsent(
                                new Pruning(scan.table(), pruning ? conjuncts : List.of()), this::prune)));
    }

    private ScanProvider.Parts prune(Pruning request) {
        if (!(request.table() instanceof ScanProvider provider)) {
            return ScanProvider.Parts.whole();
        }
        return provider.partsLeftByPruning(request.conjuncts().stream()
                .filter(conjunct -> !Exprs.isVolatile(conjunct))
                .map(conjunct ->
                        Exprs.bind(conjunct, column -> base.origin(column).field()))
                .toList());
    }
}
