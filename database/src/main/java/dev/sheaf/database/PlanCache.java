package dev.sheaf.database;

import dev.sheaf.database.admission.PreparedPlan;
import dev.sheaf.database.function.UserFunctions;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanDepth;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.SizedCache;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The plans of the queries over files that a database has run last, so that a repeated one is not optimized again.
 * Thread-safe.
 *
 * <p>Nothing ever has to be invalidated. A query is bound before it comes here, and the bound plan is the key: that has
 * the versions of its files, the bodies of its views, its parameters and its {@code now()}.
 */
final class PlanCache {
    private static final long CAPACITY_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 64, 32 << 20);

    /** About what a node, a column or a part of an expression takes in all the stages of a plan together. */
    private static final long PART_BYTES = 256;

    private final SizedCache<Key, Entry> recent =
            new SizedCache<>(CAPACITY_BYTES, entry -> entry.plan().keptBytes());
    private final SizedCache<List<PreparedPlan>, PreparedPlan> batches =
            new SizedCache<>(CAPACITY_BYTES, PreparedPlan::keptBytes);

    private record Key(Object queries, PlannerOptions options) {}

    /** Its scans open their files with the {@code rights} of the session that planned it, as those are at the time. */
    private record Entry(PreparedPlan plan, Supplier<AllowedPaths> rights) {}

    PreparedPlan plan(Plan bound, PlannerOptions options, Supplier<AllowedPaths> rights) {
        PlanDepth.check(bound);
        OptionalLong bytes = DeepStack.isLarge() ? OptionalLong.empty() : bytesToKeep(bound);
        if (bytes.isEmpty() || bytes.getAsLong() > CAPACITY_BYTES / 2) {
            return new PreparedPlan(RewrittenPlan.of(bound, options));
        }
        var key = new Key(PlanCopier.canonicalForm(bound), options);
        Entry entry = recent.get(key);
        if (entry == null || !entry.rights().get().covers(rights.get())) {
            entry = new Entry(new PreparedPlan(RewrittenPlan.of(bound, options), bytes.getAsLong()), rights);
            recent.put(key, entry);
        }
        return entry.plan();
    }

    /** The queries of {@code parts}, which are all different and have equal options, in their order. */
    PreparedPlan together(List<PreparedPlan> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        long bytes = parts.stream().mapToLong(PreparedPlan::keptBytes).sum();
        Supplier<RewrittenPlan> queries = () ->
                RewrittenPlan.batch(parts.stream().map(PreparedPlan::queries).toList());
        return bytes <= CAPACITY_BYTES && parts.stream().allMatch(part -> part.keptBytes() > 0)
                ? batches.get(parts, _ -> new PreparedPlan(queries.get(), bytes))
                : new PreparedPlan(queries.get());
    }

    /**
     * Empty if the plan must not be kept: it would keep rows or the application's code alive, or might plan otherwise the
     * next time. Nor is one kept that reads no table.
     */
    private static OptionalLong bytesToKeep(Plan bound) {
        List<PlanNode> nodes = new ArrayList<>();
        Stream.concat(
                        bound.subtrees().stream().map(Plan.Subtree::node),
                        bound.roots().stream().map(Plan.Root::node))
                .forEach(top -> Nodes.forEachDeep(top, nodes::add));
        List<OptionalLong> tables = nodes.stream()
                .filter(PlanNode.Scan.class::isInstance)
                .map(scan -> ((PlanNode.Scan) scan).table())
                .distinct()
                .map(Table::metadataBytes)
                .toList();
        if (tables.isEmpty()
                || tables.contains(OptionalLong.empty())
                || nodes.stream().anyMatch(node -> node instanceof PlanNode.Recursion || UserFunctions.occurIn(node))
                || Nodes.isVolatile(bound)) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                tables.stream().mapToLong(OptionalLong::getAsLong).sum()
                        + nodes.stream().mapToLong(PlanCache::bytesOf).sum());
    }

    private static long bytesOf(PlanNode node) {
        long bytes = PART_BYTES * (1L + node.columns().size());
        for (Expr expr : Nodes.expressions(node)) {
            bytes += bytesOf(expr);
        }
        return bytes;
    }

    private static long bytesOf(Expr expr) {
        long bytes = PART_BYTES
                + (expr instanceof Expr.Literal literal ? literal.value().bytes().length : 0);
        for (Expr child : Exprs.children(expr)) {
            bytes += bytesOf(child);
        }
        return bytes;
    }

    void clear() {
        recent.resize(0);
        batches.resize(0);
    }
}
