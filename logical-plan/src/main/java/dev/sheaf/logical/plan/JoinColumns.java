package dev.sheaf.logical.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Lists the columns of a tree of joins in one pass. Asking each join for its own would copy them again at every level. */
final class JoinColumns {
    private final List<Column> columns = new ArrayList<>();

    private JoinColumns() {}

    static List<Column> of(PlanNode join) {
        var all = new JoinColumns();
        all.add(join);
        return Collections.unmodifiableList(all.columns);
    }

    private void add(PlanNode node) {
        switch (node) {
            case PlanNode.Join join -> add(join.kind(), join.left(), join.right());
            case PlanNode.DependentJoin join -> add(join.kind(), join.left(), join.right());
            case PlanNode.Filter filter -> add(filter.input());
            default -> columns.addAll(node.columns());
        }
    }

    private void add(JoinKind kind, PlanNode left, PlanNode right) {
        add(left);
        if (kind instanceof JoinKind.Mark mark) {
            columns.add(mark.column());
        } else if (kind != JoinKind.Plain.SEMI && kind != JoinKind.Plain.ANTI) {
            add(right);
        }
    }
}
