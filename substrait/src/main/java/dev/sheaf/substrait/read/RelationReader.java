package dev.sheaf.substrait.read;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.substrait.wire.Messages;
import dev.sheaf.substrait.wire.NewerField;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.ExpandRel;
import io.substrait.proto.Expression;
import io.substrait.proto.FetchRel;
import io.substrait.proto.FilterRel;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.Rel;
import io.substrait.proto.SetRel;
import io.substrait.proto.SortRel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Reads relations. Column {@code i} of each node is field {@code i} of its relation. */
record RelationReader(PlanReader reader, EnclosingRows outer) {
    PlanNode read(Rel rel) {
        reader.count();
        PlanNode node = output(rel).emit(Messages.common(rel));
        reader.anchors().define(rel, node.columns());
        return node;
    }

    private DirectOutput output(Rel rel) {
        return switch (rel.getRelTypeCase()) {
            case READ -> new TableReader(this, rel).read();
            case REFERENCE ->
                DirectOutput.of(reader.subtrees().read(rel.getReference().getSubtreeOrdinal(), outer));
            case FILTER -> filter(rel, rel.getFilter());
            case PROJECT -> project(rel, rel.getProject());
            case AGGREGATE -> new AggregateReader(over(rel, rel.getAggregate().getInput())).read(rel.getAggregate());
            case WINDOW -> new WindowReader(over(rel, rel.getWindow().getInput())).read(rel.getWindow());
            case EXPAND -> expand(rel, rel.getExpand());
            case SORT -> sort(rel, rel.getSort());
            case FETCH -> fetch(rel, rel.getFetch());
            case SET -> DirectOutput.of(set(rel.getSet()));
            case CROSS -> new JoinReader(this, rel).cross(rel.getCross());
            case JOIN -> new JoinReader(this, rel).join(rel.getJoin());
            case RELTYPE_NOT_SET ->
                new JoinReader(this, rel)
                        .lateral(NewerField.lateralJoin(rel)
                                .orElseThrow(() -> PlanErrors.invalid("a relation or its input is missing")));
            default -> throw PlanErrors.unsupported("relation " + PlanErrors.nameOf(rel.getRelTypeCase()));
        };
    }

    private ExpressionReader over(Rel owner, Rel input) {
        return over(new InputRow(owner, read(input)));
    }

    ExpressionReader over(InputRow row) {
        return new ExpressionReader(this, row);
    }

    /** A reader for a subquery, or for a lateral join's right side, to which {@code row} is lent as {@code id}. */
    RelationReader within(InputRow row, CorrelationId id, boolean isLateral) {
        return new RelationReader(
                reader, new EnclosingRows.Lent(outer, reader.anchors(), row.owner(), isLateral, id, row.fields()));
    }

    PlanNode filter(Rel owner, PlanNode input, Expression condition) {
        return Projections.filter(
                input, List.of(over(new InputRow(owner, input)).condition(condition)));
    }

    private DirectOutput filter(Rel rel, FilterRel filter) {
        return DirectOutput.of(filter(rel, read(filter.getInput()), filter.getCondition()));
    }

    private DirectOutput project(Rel rel, ProjectRel project) {
        ExpressionReader expressions = over(rel, project.getInput());
        var fields = new ArrayList<Expr>();
        expressions.row().fields().forEach(column -> fields.add(column.ref()));
        fields.addAll(expressions.read(project.getExpressionsList()));
        return new DirectOutput(expressions.row().node(), fields);
    }

    /** Gives the defined fields, the input's fields beyond their number, and which copy of its row each row is. */
    private DirectOutput expand(Rel rel, ExpandRel expand) {
        ExpressionReader expressions = over(rel, expand.getInput());
        List<Column> input = expressions.row().fields();
        List<Integer> counts = expand.getFieldsList().stream()
                .filter(ExpandRel.ExpandField::hasSwitchingField)
                .map(field -> field.getSwitchingField().getDuplicatesCount())
                .distinct()
                .toList();
        if (counts.size() != 1 || counts.getFirst() == 0) {
            throw PlanErrors.invalid("the switching fields of an expand need one number of duplicates, not " + counts);
        }
        int copies = counts.getFirst();
        var fields = new ArrayList<List<Expr>>();
        for (ExpandRel.ExpandField field : expand.getFieldsList()) {
            fields.add(
                    field.hasSwitchingField()
                            ? Conversions.unify(
                                    expressions.read(field.getSwitchingField().getDuplicatesList()),
                                    "a switching field")
                            : Collections.nCopies(
                                    copies,
                                    expressions
                                            .column(field.getConsistentField())
                                            .ref()));
        }
        input.stream().skip(fields.size()).forEach(column -> fields.add(Collections.nCopies(copies, column.ref())));
        fields.add(IntStream.range(0, copies)
                .<Expr>mapToObj(copy -> new Expr.Literal(Scalar.ofLong(DataType.INTEGER, copy)))
                .toList());
        return DirectOutput.of(new PlanNode.Expand(
                expressions.row().node(),
                fields.stream()
                        .map(values ->
                                Column.fresh("expanded", values.getFirst().type()))
                        .toList(),
                IntStream.range(0, copies)
                        .mapToObj(copy ->
                                fields.stream().map(values -> values.get(copy)).toList())
                        .toList()));
    }

    private DirectOutput sort(Rel rel, SortRel sort) {
        ExpressionReader expressions = over(rel, sort.getInput());
        List<SortKey> keys = expressions.sortKeys(sort.getSortsList());
        InputRow row = expressions.row();
        return DirectOutput.of(keys.isEmpty() ? row.node() : new PlanNode.Sort(row.node(), keys), row.fields());
    }

    @SuppressWarnings("deprecation") // Older producers write plain numbers, with -1 for every row.
    private DirectOutput fetch(Rel rel, FetchRel fetch) {
        long offset = fetch.hasOffsetExpr() ? rowCount(rel, fetch.getOffsetExpr(), 0) : fetch.getOffset();
        long count = switch (fetch.getCountModeCase()) {
            case COUNT -> fetch.getCount() == -1 ? PlanNode.Limit.ALL : fetch.getCount();
            case COUNT_EXPR -> rowCount(rel, fetch.getCountExpr(), PlanNode.Limit.ALL);
            case COUNTMODE_NOT_SET -> PlanNode.Limit.ALL;
        };
        if (offset < 0 || count < 0) {
            throw PlanErrors.invalid("a fetch has the negative offset or count " + Math.min(offset, count));
        }
        return DirectOutput.of(new PlanNode.Limit(read(fetch.getInput()), offset, count));
    }

    private long rowCount(Rel owner, Expression expression, long ifNull) {
        Expr count = over(new InputRow(owner, List.of())).read(expression);
        if (!Conversions.isConstant(count)) {
            throw PlanErrors.unsupported("fetch whose offset or count is not a constant");
        }
        Scalar value = Conversions.evaluate(Conversions.cast(count, DataType.BIGINT));
        return value.isNull() ? ifNull : value.low();
    }

    private PlanNode set(SetRel set) {
        if (set.getInputsCount() < 2) {
            throw PlanErrors.invalid("a set operation needs two inputs or more, not " + set.getInputsCount());
        }
        List<PlanNode> inputs = set.getInputsList().stream().map(this::read).toList();
        return switch (set.getOp()) {
            case SET_OP_UNION_ALL -> Relations.unionAll(inputs);
            case SET_OP_UNION_DISTINCT -> Relations.distinct(Relations.unionAll(inputs));
            case SET_OP_MINUS_PRIMARY -> fold(PlanNode.SetOperation.Kind.EXCEPT, false, inputs);
            case SET_OP_MINUS_PRIMARY_ALL -> fold(PlanNode.SetOperation.Kind.EXCEPT, true, inputs);
            case SET_OP_INTERSECTION_MULTISET -> fold(PlanNode.SetOperation.Kind.INTERSECT, false, inputs);
            case SET_OP_INTERSECTION_MULTISET_ALL -> fold(PlanNode.SetOperation.Kind.INTERSECT, true, inputs);
            case SET_OP_INTERSECTION_PRIMARY ->
                Relations.setOperation(
                        PlanNode.SetOperation.Kind.INTERSECT,
                        false,
                        inputs.getFirst(),
                        Relations.unionAll(inputs.subList(1, inputs.size())));
            default -> throw PlanErrors.unsupported("set operation " + set.getOp());
        };
    }

    private static PlanNode fold(PlanNode.SetOperation.Kind kind, boolean all, List<PlanNode> inputs) {
        return inputs.stream()
                .reduce((left, right) -> Relations.setOperation(kind, all, left, right))
                .orElseThrow();
    }
}
