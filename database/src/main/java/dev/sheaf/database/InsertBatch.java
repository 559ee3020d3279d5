package dev.sheaf.database;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several {@code INSERT ... VALUES} into one table as a single INSERT, which is planned and scheduled once.
 *
 * @param rowCounts how many rows each of them adds
 */
record InsertBatch(Statement.Insert insert, List<Integer> rowCounts) {
    /** Null unless all are such statements. One that reads a table must see the rows of those before it. */
    static @Nullable InsertBatch of(List<SqlStatement> statements, Binder binder) {
        String table = null;
        var roots = new ArrayList<Plan.Root>();
        var rows = new ArrayList<List<Expr>>();
        var rowCounts = new ArrayList<Integer>();
        for (SqlStatement statement : statements) {
            if (!(binder.bind(statement) instanceof Statement.Insert insert)
                    || !(insert.rows().roots().getFirst().node() instanceof PlanNode.Values values)
                    || (table != null && !table.equals(insert.table()))) {
                return null;
            }
            table = insert.table();
            rowCounts.add(values.rows().size());
            roots.add(insert.rows().roots().getFirst());
            rows.addAll(values.rows());
        }
        if (table == null) {
            return null;
        }
        Plan.Root first = roots.getFirst();
        var all = new Plan.Root(new PlanNode.Values(first.node().columns(), rows), first.names());
        return new InsertBatch(new Statement.Insert(table, new Plan(List.of(), List.of(all))), rowCounts);
    }
}
