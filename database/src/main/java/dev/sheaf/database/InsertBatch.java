package dev.sheaf.database;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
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
record InsertBatch(Statement.ChangeRows insert, List<Integer> rowCounts) {
    /** Throws unless all are such statements. One that reads a table must see the rows of those before it. */
    static InsertBatch of(List<SqlStatement> statements, Binder binder) {
        Statement.ChangeRows first = null;
        var rows = new ArrayList<List<Expr>>();
        var rowCounts = new ArrayList<Integer>();
        for (SqlStatement statement : statements) {
            if (!(binder.bind(statement) instanceof Statement.ChangeRows insert)
                    || insert.values() == null
                    || (first != null && !first.target().matches(insert.target()))) {
                throw notInserts();
            }
            first = first == null ? insert : first;
            rowCounts.add(insert.values().rows().size());
            rows.addAll(insert.values().rows());
        }
        if (first == null) {
            throw notInserts();
        }
        Plan all = first.rows().mapNodes(node -> withRows(node, rows));
        return new InsertBatch(
                new Statement.ChangeRows(first.target(), all, first.layout(), first.assigned(), null), rowCounts);
    }

    private static PlanNode withRows(PlanNode node, List<List<Expr>> rows) {
        return node instanceof PlanNode.Values values
                ? new PlanNode.Values(values.columns(), rows)
                : Nodes.withInputs(node, List.of(withRows(Nodes.inputs(node).getFirst(), rows)));
    }

    private static SheafException notInserts() {
        return new SheafException(ErrorKind.UNSUPPORTED, "The statements are not all INSERT ... VALUES into one table");
    }
}
