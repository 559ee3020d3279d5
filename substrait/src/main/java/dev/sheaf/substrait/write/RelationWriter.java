package dev.sheaf.substrait.write;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.wire.NewerField;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.CrossRel;
import io.substrait.proto.ExpandRel;
import io.substrait.proto.Expression;
import io.substrait.proto.FetchRel;
import io.substrait.proto.FilterRel;
import io.substrait.proto.JoinRel;
import io.substrait.proto.JoinRel.JoinType;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import io.substrait.proto.SetRel;
import io.substrait.proto.SetRel.SetOp;
import io.substrait.proto.SortRel;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes plan nodes. Field {@code i} of each relation is column {@code i} of its node. */
final class RelationWriter {
    private static final RelCommon DIRECT = RelCommon.newBuilder()
            .setDirect(RelCommon.Direct.getDefaultInstance())
            .build();

    private final Scopes scopes;
    private final Declarations declarations;
    private final IntFunction<Rel> references;

    RelationWriter(Scopes scopes, Declarations declarations, IntFunction<Rel> references) {
        this.scopes = scopes;
        this.declarations = declarations;
        this.references = references;
    }

    Rel write(PlanNode node) {
        node.columns().forEach(column -> declarations.use(column.type()));
        Rel.Builder out = Rel.newBuilder();
        return (switch (node) {
                    case PlanNode.Scan scan ->
                        out.setRead(ScanWriter.write(scan, declarations).setCommon(DIRECT));
                    case PlanNode.Values values -> out.setRead(values(values));
                    case PlanNode.Reference reference -> out.mergeFrom(references.apply(reference.ordinal()));
                    case PlanNode.Filter filter -> out.setFilter(filter(filter));
                    case PlanNode.Project project -> out.setProject(project(project));
                    case PlanNode.Aggregate aggregate -> out.setAggregate(aggregate(aggregate));
                    case PlanNode.Expand expand -> out.setExpand(expand(expand));
                    case PlanNode.Join join -> join(join);
                    case PlanNode.DependentJoin join -> lateralJoin(join);
                    case PlanNode.Window window -> out.setProject(window(window));
                    case PlanNode.Sort sort -> out.setSort(sort(sort));
                    case PlanNode.Limit limit -> out.setFetch(fetch(limit));
                    case PlanNode.Union union -> out.setSet(set(SetOp.SET_OP_UNION_ALL, union.inputs()));
                    case PlanNode.SetOperation operation -> out.setSet(set(operator(operation), Nodes.inputs(node)));
                    case PlanNode.Unnest _ -> throw PlanErrors.unwritable("UNNEST");
                    case PlanNode.Transform transform ->
                        throw PlanErrors.unwritable(
                                "the operator " + transform.operator().name());
                    case PlanNode.Recursion _ -> throw PlanErrors.unwritable("a recursive CTE");
                })
                .build();
    }

    private Input input(PlanNode node) {
        return new Input(write(node), node.columns());
    }

    private ExpressionWriter over(Input... row) {
        return new ExpressionWriter(this, scopes, declarations, List.of(row));
    }

    private static RelCommon emitting(List<Integer> fields) {
        return RelCommon.newBuilder()
                .setEmit(RelCommon.Emit.newBuilder().addAllOutputMapping(fields))
                .build();
    }

    private ReadRel.Builder values(PlanNode.Values values) {
        ReadRel.VirtualTable.Builder table = ReadRel.VirtualTable.newBuilder();
        for (List<Expr> row : values.rows()) {
            table.addExpressions(Expression.Nested.Struct.newBuilder()
                    .addAllFields(over().write(row).stream()
                            .map(RelationWriter::nullable)
                            .toList()));
        }
        List<Field> fields = values.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        return ReadRel.newBuilder()
                .setCommon(DIRECT)
                .setBaseSchema(ProtoTypes.schema(fields))
                .setVirtualTable(table);
    }

    /** A row's types must be those of its table, which are nullable. */
    private static Expression nullable(Expression value) {
        return value.hasLiteral()
                ? value.toBuilder().setLiteral(nullable(value.getLiteral())).build()
                : value;
    }

    private static Expression.Literal nullable(Expression.Literal literal) {
        Expression.Literal.Builder out = literal.toBuilder().setNullable(true);
        for (int i = 0; i < literal.getList().getValuesCount(); i++) {
            out.getListBuilder().setValues(i, nullable(literal.getList().getValues(i)));
        }
        return out.build();
    }

    private FilterRel.Builder filter(PlanNode.Filter filter) {
        Input input = input(filter.input());
        return FilterRel.newBuilder()
                .setCommon(DIRECT)
                .setCondition(over(input).write(filter.predicate()))
                .setInput(input.rel());
    }

    /** Substrait's projection appends to its input, so an emit picks what is wanted from the two. */
    private ProjectRel.Builder project(PlanNode.Project project) {
        Input input = input(project.input());
        List<Expr> values =
                project.assignments().stream().map(Assignment::value).toList();
        int width = input.columns().size();
        return ProjectRel.newBuilder()
                .setCommon(emitting(
                        IntStream.range(width, width + values.size()).boxed().toList()))
                .addAllExpressions(over(input).write(values))
                .setInput(input.rel());
    }

    @SuppressWarnings("deprecation") // Older consumers look for the keys inside the grouping.
    private AggregateRel.Builder aggregate(PlanNode.Aggregate aggregate) {
        Input input = input(aggregate.input());
        ExpressionWriter expressions = over(input);
        List<Expression> keys = expressions.columns(aggregate.keys());
        AggregateRel.Grouping.Builder grouping = AggregateRel.Grouping.newBuilder()
                .addAllExpressionReferences(
                        IntStream.range(0, keys.size()).boxed().toList());
        if (scopes.isForOlderConsumers()) {
            grouping.addAllGroupingExpressions(keys);
        }
        return AggregateRel.newBuilder()
                .setCommon(DIRECT)
                .addAllGroupingExpressions(keys)
                .addGroupings(grouping)
                .addAllMeasures(aggregate.calls().stream()
                        .map(expressions.calls()::measure)
                        .toList())
                .setInput(input.rel());
    }

    private ExpandRel.Builder expand(PlanNode.Expand expand) {
        Input input = input(expand.input());
        int width = expand.columns().size();
        ExpandRel.Builder out = ExpandRel.newBuilder()
                .setCommon(emitting(IntStream.range(0, width).boxed().toList()));
        for (int field = 0; field < width; field++) {
            ExpandRel.SwitchingField.Builder values = out.addFieldsBuilder().getSwitchingFieldBuilder();
            for (List<Expr> projection : expand.projections()) {
                values.addDuplicates(over(input).write(projection.get(field)));
            }
        }
        return out.setInput(input.rel());
    }

    private Rel.Builder join(PlanNode.Join join) {
        Input left = input(join.left());
        Input right = input(join.right());
        if (join.kind() == JoinKind.Plain.INNER && join.condition().equals(Exprs.TRUE)) {
            return Rel.newBuilder()
                    .setCross(CrossRel.newBuilder()
                            .setCommon(DIRECT)
                            .setLeft(left.rel())
                            .setRight(right.rel()));
        }
        return Rel.newBuilder().setJoin(joinOf(join.kind(), left, right, join.condition()));
    }

    private Rel.Builder lateralJoin(PlanNode.DependentJoin join) {
        Input left = input(join.left());
        int anchor = scopes.enterLateralJoin(join.correlation(), left);
        Input right = input(join.right());
        scopes.leave();
        JoinRel.Builder body = joinOf(join.kind(), left, right, join.condition());
        NewerField.REL_ANCHOR.set(body.getCommonBuilder(), anchor);
        Rel.Builder out = Rel.newBuilder();
        NewerField.setLateralJoin(out, body.build());
        return out;
    }

    private JoinRel.Builder joinOf(JoinKind kind, Input left, Input right, Expr condition) {
        JoinType type = switch (kind) {
            case JoinKind.Plain.INNER -> JoinType.JOIN_TYPE_INNER;
            case JoinKind.Plain.LEFT -> JoinType.JOIN_TYPE_LEFT;
            case JoinKind.Plain.FULL -> JoinType.JOIN_TYPE_OUTER;
            case JoinKind.Plain.SEMI -> JoinType.JOIN_TYPE_LEFT_SEMI;
            case JoinKind.Plain.ANTI -> JoinType.JOIN_TYPE_LEFT_ANTI;
            case JoinKind.Plain.SINGLE -> JoinType.JOIN_TYPE_LEFT_SINGLE;
            case JoinKind.Mark _ -> JoinType.JOIN_TYPE_LEFT_MARK;
        };
        Expr test = kind instanceof JoinKind.Mark mark
                ? condition.equals(Exprs.TRUE) ? mark.test() : Exprs.when(condition, mark.test(), Exprs.FALSE)
                : condition;
        return JoinRel.newBuilder()
                .setCommon(DIRECT)
                .setType(type)
                .setExpression(over(left, right).write(test))
                .setLeft(left.rel())
                .setRight(right.rel());
    }

    /** More consumers read window functions in a projection than in a window relation. */
    private ProjectRel.Builder window(PlanNode.Window window) {
        Input input = input(window.input());
        CallWriter calls = over(input).calls();
        return ProjectRel.newBuilder()
                .setCommon(DIRECT)
                .addAllExpressions(window.calls().stream()
                        .map(call -> calls.window(window, call))
                        .toList())
                .setInput(input.rel());
    }

    private SortRel.Builder sort(PlanNode.Sort sort) {
        Input input = input(sort.input());
        return SortRel.newBuilder()
                .setCommon(DIRECT)
                .addAllSorts(over(input).sortFields(sort.keys()))
                .setInput(input.rel());
    }

    @SuppressWarnings("deprecation") // An older consumer would take a count that it cannot see for zero.
    private FetchRel.Builder fetch(PlanNode.Limit limit) {
        FetchRel.Builder out = FetchRel.newBuilder().setCommon(DIRECT).setInput(write(limit.input()));
        boolean all = limit.count() == PlanNode.Limit.ALL;
        if (scopes.isForOlderConsumers()) {
            return out.setOffset(limit.offset()).setCount(all ? -1 : limit.count());
        }
        out.setOffsetExpr(over().write(Exprs.bigint(limit.offset())));
        return all ? out : out.setCountExpr(over().write(Exprs.bigint(limit.count())));
    }

    private SetRel.Builder set(SetOp operator, List<PlanNode> inputs) {
        return SetRel.newBuilder()
                .setCommon(DIRECT)
                .setOp(operator)
                .addAllInputs(inputs.stream().map(this::write).toList());
    }

    private static SetOp operator(PlanNode.SetOperation operation) {
        return switch (operation.kind()) {
            case INTERSECT ->
                operation.all() ? SetOp.SET_OP_INTERSECTION_MULTISET_ALL : SetOp.SET_OP_INTERSECTION_MULTISET;
            case EXCEPT -> operation.all() ? SetOp.SET_OP_MINUS_PRIMARY_ALL : SetOp.SET_OP_MINUS_PRIMARY;
        };
    }
}
