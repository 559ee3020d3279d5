package dev.sheaf.database.admission;

import dev.sheaf.database.function.UserFunctions;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.RewrittenPlan;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What decides with whom a submission may share.
 *
 * @param cost in nanoseconds of one core
 */
record Profile(PlannerOptions options, Set<Table> tables, double cost, Object fingerprint) {
    /** Planning a batch takes about this long for each query, so a cheaper one cannot gain from it. */
    private static final double SHORT_NANOS = 2e6;

    /** A query is a lookup if it is this cheap because it prunes all but one part in so many. Two seldom read the same part. */
    private static final double LOOKUP_NANOS = 25e6;

    private static final int LOOKUP_PARTS = 8;

    /** Rows that a client is slow to read are buffered, which a shared scan would have to wait for. */
    private static final double MOST_ROWS = 200_000;

    /** A batch ends together, so a query joins only those whose cost is within this factor of its own. */
    static final double COST_RATIO = 5;

    /** Null for queries that always run by themselves, and at once. */
    static @Nullable Profile of(RewrittenPlan plan) {
        // The thread that plans a batch has a stack of the usual size.
        if (plan.options().sharing() == PlannerOptions.Sharing.OFF || DeepStack.isLarge()) {
            return null;
        }
        Set<Table> tables = plan.tables();
        if (tables.isEmpty()
                || tables.stream().anyMatch(Table::callsApplication)
                || plan.nodes().stream().anyMatch(Profile::mayBlock)
                || plan.resultRows() > MOST_ROWS) {
            return null;
        }
        double cost = plan.separateCost();
        boolean isLookup = cost < LOOKUP_NANOS && cost < plan.costWithoutPruning() / LOOKUP_PARTS;
        return cost < SHORT_NANOS || isLookup ? null : new Profile(plan.options(), tables, cost, plan.fingerprint());
    }

    /** The application's code may wait for anything, and a recursion may never end. */
    private static boolean mayBlock(PlanNode node) {
        return node instanceof PlanNode.Recursion || node instanceof PlanNode.Transform || UserFunctions.occurIn(node);
    }

    /** Tables are equal only in one version, so queries that see different versions never meet. */
    boolean hasTableInCommon(Profile other) {
        return options.equals(other.options) && !Collections.disjoint(tables, other.tables);
    }

    boolean isPeerOf(Profile other) {
        return Math.max(cost, other.cost) <= COST_RATIO * Math.min(cost, other.cost) && hasTableInCommon(other);
    }

    boolean givesSameRows(Profile other) {
        return options.equals(other.options) && tables.equals(other.tables) && fingerprint.equals(other.fingerprint);
    }
}
