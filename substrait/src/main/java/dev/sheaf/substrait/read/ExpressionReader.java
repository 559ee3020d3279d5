package dev.sheaf.substrait.read;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.substrait.mapping.ProtoLiterals;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.SecondsRounding;
import dev.sheaf.substrait.mapping.StandardComparisons;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression;
import io.substrait.proto.Expression.FieldReference;
import io.substrait.proto.Expression.ReferenceSegment;
import io.substrait.proto.Expression.Subquery;
import io.substrait.proto.Rel;
import io.substrait.proto.SortField;
import io.substrait.proto.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads expressions over one row. Each reading of a message gives a new instance, so an operand can stand twice. */
record ExpressionReader(RelationReader relations, InputRow row) {
    private static final DataType EXACT_IN_DOUBLE = DataType.decimal(15, 0);

    Calls calls() {
        return relations.reader().binder().calls();
    }

    List<Expr> read(List<Expression> expressions) {
        return expressions.stream().map(this::read).toList();
    }

    Expr condition(Expression expression) {
        return Conversions.condition(read(expression), "A condition");
    }

    Column column(Expression expression) {
        return row.columnFor(read(expression));
    }

    Expr read(Expression expression) {
        relations.reader().count();
        return switch (expression.getRexTypeCase()) {
            case LITERAL -> literal(expression.getLiteral());
            case SELECTION -> selection(expression.getSelection());
            case SCALAR_FUNCTION -> ScalarCallReader.read(this, expression.getScalarFunction());
            case WINDOW_FUNCTION -> new WindowReader(this).read(expression.getWindowFunction());
            case IF_THEN -> ifThen(expression.getIfThen());
            case SWITCH_EXPRESSION -> switchOn(expression.getSwitchExpression());
            case SINGULAR_OR_LIST -> in(expression.getSingularOrList());
            case MULTI_OR_LIST -> rowIn(expression.getMultiOrList());
            case CAST -> cast(expression.getCast());
            case SUBQUERY -> subquery(expression.getSubquery());
            case REXTYPE_NOT_SET -> throw PlanErrors.invalid("an expression is missing");
            default -> throw PlanErrors.unsupported("expression " + PlanErrors.nameOf(expression.getRexTypeCase()));
        };
    }

    /** The value, cast to the type that the plan declares for it, if it declares one. */
    static Expr asDeclared(Expr value, Type declared) {
        if (declared.getKindCase() == Type.KindCase.KIND_NOT_SET) {
            return value;
        }
        DataType type = ProtoTypes.read(declared);
        return SecondsRounding.convert(
                value, declared, each -> ProtoTypes.areAlike(each.type(), type) ? each : Conversions.cast(each, type));
    }

    /**
     * Sheaf computes powers and products in DOUBLE. Where the plan wants an i64, one whose last digits may be lost is an
     * overflow.
     */
    Expr exactIfBigint(Expr value, Type declared) {
        return declared.hasI64() && value.type().equals(DataType.DOUBLE)
                ? Conversions.cast(calls().scalar("trunc", value), EXACT_IN_DOUBLE)
                : value;
    }

    Expr literal(Expression.Literal literal) {
        return new Expr.Literal(ProtoLiterals.read(literal));
    }

    private Expr selection(FieldReference reference) {
        if (!reference.getDirectReference().hasStructField()) {
            throw PlanErrors.unsupported("field reference that is not a direct struct_field");
        }
        ReferenceSegment.StructField first = reference.getDirectReference().getStructField();
        Expr value = switch (reference.getRootTypeCase()) {
            case ROOT_REFERENCE, ROOTTYPE_NOT_SET ->
                InputRow.field(row.fields(), first.getField()).ref();
            case OUTER_REFERENCE -> relations.outer().resolve(reference.getOuterReference(), first.getField());
            case EXPRESSION -> member(read(reference.getExpression()), first.getField());
            default -> throw PlanErrors.unsupported("reference " + PlanErrors.nameOf(reference.getRootTypeCase()));
        };
        for (var step = first; step.hasChild(); step = step.getChild().getStructField()) {
            if (!step.getChild().hasStructField()) {
                throw PlanErrors.unsupported(
                        "reference " + PlanErrors.nameOf(step.getChild().getReferenceTypeCase()));
            }
            value = member(value, step.getChild().getStructField().getField());
        }
        return value;
    }

    private Expr member(Expr struct, int position) {
        if (struct.type().kind() != TypeKind.STRUCT) {
            throw PlanErrors.invalid("a struct_field reaches into a value of type " + struct.type());
        }
        return new NestedValues(calls())
                .field(
                        struct,
                        InputRow.field(struct.type().children(), position).name());
    }

    /** DataFusion writes the operand of {@code CASE x WHEN} as a first clause without a result. */
    private Expr ifThen(Expression.IfThen choice) {
        List<Expression.IfThen.IfClause> clauses = choice.getIfsList();
        boolean hasOperand = !clauses.isEmpty() && !clauses.getFirst().hasThen();
        List<Choices.Branch> branches = clauses.stream()
                .skip(hasOperand ? 1 : 0)
                .map(clause -> new Choices.Branch(
                        hasOperand ? equal(clauses.getFirst().getIf(), read(clause.getIf())) : read(clause.getIf()),
                        read(clause.getThen())))
                .toList();
        return caseWhen(branches, choice.hasElse() ? read(choice.getElse()) : Exprs.nullOf(DataType.NULL));
    }

    private Expr switchOn(Expression.SwitchExpression choice) {
        List<Choices.Branch> branches = choice.getIfsList().stream()
                .map(each -> new Choices.Branch(equal(choice.getMatch(), literal(each.getIf())), read(each.getThen())))
                .toList();
        return caseWhen(branches, choice.hasElse() ? read(choice.getElse()) : Exprs.nullOf(DataType.NULL));
    }

    private Expr equal(Expression operand, Expr value) {
        return Predicates.compare(Comparison.EQUAL, read(operand), value);
    }

    private static Expr caseWhen(List<Choices.Branch> branches, Expr otherwise) {
        return branches.isEmpty() ? otherwise : Choices.caseWhen(branches, otherwise);
    }

    private Expr in(Expression.SingularOrList list) {
        return list.getOptionsCount() == 0
                ? Exprs.FALSE
                : Predicates.in(() -> read(list.getValue()), read(list.getOptionsList()));
    }

    private Expr rowIn(Expression.MultiOrList list) {
        return Predicates.rowIn(
                lazily(list.getValueList()),
                list.getOptionsList().stream()
                        .map(option -> lazily(option.getFieldsList()))
                        .toList());
    }

    private List<Supplier<Expr>> lazily(List<Expression> expressions) {
        return expressions.stream()
                .<Supplier<Expr>>map(each -> () -> read(each))
                .toList();
    }

    private Expr cast(Expression.Cast cast) {
        Type target = cast.getType();
        DataType type = ProtoTypes.read(target);
        if (type.isNested() && SecondsRounding.isNeededWithin(target)) {
            throw PlanErrors.unsupported("cast to a lower precision within " + type);
        }
        boolean lenient = cast.getFailureBehavior() == Expression.Cast.FailureBehavior.FAILURE_BEHAVIOR_RETURN_NULL;
        Expr value = SecondsRounding.convert(
                read(cast.getInput()),
                target,
                operand -> lenient ? Conversions.tryCast(operand, type) : Conversions.cast(operand, type));
        // Nothing is padded: producers cast constants to fixedchar, and compare them with columns that are not.
        int length =
                Math.max(target.getVarchar().getLength(), target.getFixedChar().getLength());
        return length > 0 ? calls().scalar("left", value, Exprs.bigint(length)) : value;
    }

    private Expr subquery(Subquery subquery) {
        CorrelationId id = CorrelationId.fresh();
        Function<Rel, PlanNode> query = relations.within(row, id, false)::read;
        return switch (subquery.getSubqueryTypeCase()) {
            case SCALAR ->
                Subqueries.scalar(id, query.apply(subquery.getScalar().getInput()));
            case IN_PREDICATE -> {
                Subquery.InPredicate in = subquery.getInPredicate();
                yield Subqueries.any(read(in.getNeedlesList()), Comparison.EQUAL, id, query.apply(in.getHaystack()));
            }
            case SET_PREDICATE -> {
                Subquery.SetPredicate test = subquery.getSetPredicate();
                if (test.getPredicateOp() != Subquery.SetPredicate.PredicateOp.PREDICATE_OP_EXISTS) {
                    throw PlanErrors.unsupported("set predicate " + test.getPredicateOp());
                }
                yield Subqueries.exists(id, query.apply(test.getTuples()));
            }
            case SET_COMPARISON -> quantified(subquery.getSetComparison(), id, query);
            case SUBQUERYTYPE_NOT_SET -> throw PlanErrors.invalid("a subquery is empty");
        };
    }

    private Expr quantified(Subquery.SetComparison test, CorrelationId id, Function<Rel, PlanNode> query) {
        Comparison comparison = StandardComparisons.ofOperator(test.getComparisonOp());
        List<Expr> operand = List.of(read(test.getLeft()));
        return switch (test.getReductionOp()) {
            case REDUCTION_OP_ANY -> Subqueries.any(operand, comparison, id, query.apply(test.getRight()));
            case REDUCTION_OP_ALL -> Subqueries.all(operand, comparison, id, query.apply(test.getRight()));
            default -> throw PlanErrors.invalid("a set comparison has the reduction " + test.getReductionOp());
        };
    }

    List<SortKey> sortKeys(List<SortField> fields) {
        return fields.stream().map(this::sortKey).toList();
    }

    private SortKey sortKey(SortField field) {
        if (field.hasComparisonFunctionReference()) {
            throw PlanErrors.unsupported("sort by a comparison function");
        }
        Column column = column(field.getExpr());
        return switch (field.getDirection()) {
            case SORT_DIRECTION_ASC_NULLS_FIRST -> new SortKey(column, false, true);
            case SORT_DIRECTION_ASC_NULLS_LAST, SORT_DIRECTION_CLUSTERED -> new SortKey(column, false, false);
            case SORT_DIRECTION_DESC_NULLS_FIRST -> new SortKey(column, true, true);
            case SORT_DIRECTION_DESC_NULLS_LAST -> new SortKey(column, true, false);
            default -> throw PlanErrors.invalid("a sort has the direction " + field.getDirection());
        };
    }
}
