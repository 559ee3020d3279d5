package dev.sheaf.substrait.read;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.Binder;
import dev.sheaf.substrait.mapping.ProtoTypes;
import io.substrait.proto.PlanRel;
import java.util.List;

/** Reads the queries of one plan for one execution, so that they hold the same shared subtrees. For one thread. */
public final class PlanReader {
    /** A correlated subtree is read once for each binder, and some operands twice, which can grow exponentially. */
    private static final int MAX_PARTS = 2_000_000;

    private final CheckedPlan plan;
    private final Binder binder;
    private final Anchors anchors = new Anchors();
    private final Subtrees subtrees = new Subtrees(this);
    private int parts;

    public PlanReader(CheckedPlan plan, Binder binder) {
        this.plan = plan;
        this.binder = binder;
    }

    /** One of the plan's {@link CheckedPlan#results}, as a plan of one root. */
    public Plan query(int ordinal) {
        var outer = new EnclosingRows.None();
        PlanNode node = plan.isShared(ordinal)
                ? subtrees.read(ordinal, outer)
                : new RelationReader(this, outer).read(plan.relation(ordinal));
        return new Plan(subtrees.all(), List.of(new Plan.Root(node, names(plan.entry(ordinal), node.columns()))));
    }

    private static List<String> names(PlanRel entry, List<Column> columns) {
        List<String> names = entry.getRoot().getNamesList();
        if (names.isEmpty()) {
            return columns.stream().map(Column::name).toList();
        }
        if (names.size() == columns.size()) {
            return List.copyOf(names);
        }
        return ProtoTypes.fields(
                        columns.stream()
                                .map(column -> ProtoTypes.write(column.type()))
                                .toList(),
                        names)
                .stream()
                .map(Field::name)
                .toList();
    }

    CheckedPlan plan() {
        return plan;
    }

    Binder binder() {
        return binder;
    }

    Anchors anchors() {
        return anchors;
    }

    Subtrees subtrees() {
        return subtrees;
    }

    /** Counts one relation or expression. */
    void count() {
        if (++parts > MAX_PARTS) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The Substrait plan is too large: it expands beyond " + MAX_PARTS + " relations and expressions");
        }
    }
}
