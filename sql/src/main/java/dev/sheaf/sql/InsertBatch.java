package dev.sheaf.sql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.bind.InsertedValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Several {@code INSERT ... VALUES} into one table as a single INSERT, which is planned and scheduled once.
 *
 * @param rowCounts how many rows each of them adds
 */
public record InsertBatch(Statement.ChangeRows insert, List<Integer> rowCounts) {
    /** Throws unless all are such statements. One that reads a table must see the rows of those before it. */
    public static InsertBatch of(List<SqlStatement> statements, Binder binder) {
        QualifiedName table = null;
        var rows = new ArrayList<List<Expr>>();
        var rowCounts = new ArrayList<Integer>();
        for (SqlStatement statement : statements) {
            InsertedValues values = binder.bindValues(statement);
            if (values == null
                    || (table != null && !table.matches(values.table()))
                    || !Objects.equals(
                            statement.keyColumns(), statements.getFirst().keyColumns())) {
                throw notInserts();
            }
            table = values.table();
            rowCounts.add(values.rows().size());
            rows.addAll(values.rows());
        }
        if (table == null || !(binder.bind(statements.getFirst()) instanceof Statement.ChangeRows first)) {
            throw notInserts();
        }
        // The values are the query's only leaf, and all that stands above them depends on the table alone.
        Plan all = first.rows().mapNodes(node -> withRows(node, rows));
        return new InsertBatch(new Statement.ChangeRows(table, all, first.layout(), first.assigned()), rowCounts);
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
