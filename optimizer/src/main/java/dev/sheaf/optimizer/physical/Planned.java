package dev.sheaf.optimizer.physical;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.physical.operator.FilterExec;
import dev.sheaf.physical.operator.ProjectExec;
import dev.sheaf.physical.pipeline.Exec;
import java.util.List;

/** An operator, and the logical columns that it puts out, which may be in another order than its node's. */
record Planned(Exec exec, ColumnPositions layout) {
    Planned(Exec exec, List<Column> columns) {
        this(exec, new ColumnPositions(columns));
    }

    List<Column> columns() {
        return layout.columns();
    }

    Planned filter(List<Expr> conjuncts) {
        return conjuncts.isEmpty()
                ? this
                : new Planned(new FilterExec(exec, layout.bind(Exprs.and(conjuncts))), layout);
    }

    Planned project(List<Assignment> assignments) {
        List<Column> columns = assignments.stream().map(Assignment::column).toList();
        List<Expr> values = assignments.stream().map(Assignment::value).toList();
        boolean onlyRenames = values.equals(columns().stream().map(Column::ref).toList());
        return new Planned(onlyRenames ? exec : new ProjectExec(exec, layout.bind(values)), columns);
    }

    /** The operator that puts out exactly {@code columns}. */
    Exec arrange(List<Column> columns) {
        return project(columns.stream().map(Assignment::passing).toList()).exec();
    }
}
