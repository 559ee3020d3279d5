package dev.sheaf.database;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlStatement;
import java.util.ArrayList;
import java.util.List;

/**
 * Several {@code INSERT ... VALUES} into one table as a single INSERT, which is planned and scheduled once.
 *
 * @param rowCounts how many rows each of them adds
 */
record InsertBatch(Statement.Insert insert, List<Integer> rowCounts) {
    /** Throws unless all are such statements. One that reads a table must see the rows of those before it. */
    static InsertBatch of(List<SqlStatement> statements, Binder binder) {
        QualifiedName table = null;
        var roots = new ArrayList<Plan.Root>();
        var rows = new ArrayList<List<Expr>>();
        var rowCounts = new ArrayList<Integer>();
        for (SqlStatement statement : statements) {
            if (!(binder.bind(statement) instanceof Statement.Insert insert)
                    || !(insert.rows().roots().getFirst().node() instanceof PlanNode.Values values)
                    || (table != null && !table.matches(insert.target()))) {
                throw notInserts();
            }
            table = insert.target();
            rowCounts.add(values.rows().size());
            roots.add(insert.rows().roots().getFirst());
            rows.addAll(values.rows());
        }
        if (table == null) {
            throw notInserts();
        }
        Plan.Root first = roots.getFirst();
        var all = new Plan.Root(new PlanNode.Values(first.node().columns(), rows), first.names());
        return new InsertBatch(new Statement.Insert(table, new Plan(List.of(), List.of(all))), rowCounts);
    }

    private static SheafException notInserts() {
        return new SheafException(ErrorKind.UNSUPPORTED, "The statements are not all INSERT ... VALUES into one table");
    }
}
