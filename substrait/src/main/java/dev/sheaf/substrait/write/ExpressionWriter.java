package dev.sheaf.substrait.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.lambda.LambdaFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.substrait.mapping.ColumnCast;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.mapping.ProtoLiterals;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.SecondsRounding;
import dev.sheaf.substrait.mapping.StandardComparisons;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression;
import io.substrait.proto.Expression.Cast.FailureBehavior;
import io.substrait.proto.Expression.FieldReference;
import io.substrait.proto.Expression.Subquery;
import io.substrait.proto.Rel;
import io.substrait.proto.SortField;
import io.substrait.proto.SortField.SortDirection;
import io.substrait.proto.Type;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions over one row, which is the inputs of a relation side by side. */
final class ExpressionWriter {
    private final Declarations declarations;
    private final RelationWriter relations;
    private final Scopes scopes;
    private final List<Input> row;
    private final CallWriter calls;

    ExpressionWriter(RelationWriter relations, Scopes scopes, Declarations declarations, List<Input> row) {
        this.declarations = declarations;
        this.relations = relations;
        this.scopes = scopes;
        this.row = row;
        this.calls = new CallWriter(this, declarations);
    }

    CallWriter calls() {
        return calls;
    }

    static Expression literal(Scalar value) {
        return Expression.newBuilder().setLiteral(ProtoLiterals.write(value)).build();
    }

    /** The column's position in the row, in a reference that has no root yet. */
    static FieldReference.Builder field(List<Input> row, Column column) {
        int before = 0;
        for (Input input : row) {
            int position = input.columns().indexOf(column);
            if (position >= 0) {
                FieldReference.Builder reference = FieldReference.newBuilder();
                reference.getDirectReferenceBuilder().getStructFieldBuilder().setField(before + position);
                return reference;
            }
            before += input.columns().size();
        }
        throw new IllegalStateException("No input has the column " + column);
    }

    List<Expression> write(List<Expr> exprs) {
        return exprs.stream().map(this::write).toList();
    }

    List<Expression> columns(List<Column> columns) {
        return columns.stream().map(column -> write(column.ref())).toList();
    }

    Expression write(Expr expr) {
        declarations.use(expr.type());
        Expression.Builder out = Expression.newBuilder();
        return switch (expr) {
            case Expr.ColumnRef(Column column) ->
                out.setSelection(field(row, column).setRootReference(FieldReference.RootReference.getDefaultInstance()))
                        .build();
            case Expr.OuterRef outer ->
                out.setSelection(scopes.reference(outer)).build();
            case Expr.Literal(Scalar value) -> constant(value);
            case Expr.Subquery subquery -> out.setSubquery(subquery(subquery)).build();
            case Expr.Call call -> call(call);
        };
    }

    /** A literal has no place for the names of struct fields, so such a constant is written as the calls that make it. */
    Expression constant(Scalar value) {
        DataType type = value.type();
        if (ProtoTypes.namesWithin(type).isEmpty()) {
            return literal(value);
        }
        List<Scalar> elements = value.isNull() ? List.of() : value.elements();
        if (elements.isEmpty() || type.kind() == TypeKind.MAP) {
            throw PlanErrors.unwritable("the constant " + value + " of type " + type);
        }
        boolean isStruct = type.kind() == TypeKind.STRUCT;
        var arguments = new ArrayList<Expr>();
        for (int i = 0; i < elements.size(); i++) {
            if (isStruct) {
                arguments.add(
                        new Expr.Literal(Scalar.ofText(type.children().get(i).name())));
            }
            arguments.add(new Expr.Literal(elements.get(i)));
        }
        return calls.scalar(isStruct ? "named_struct" : "list_value", arguments, type);
    }

    private Expression call(Expr.Call call) {
        return switch (call.operation()) {
            case Operation.Compare(Comparison comparison) ->
                calls.standard(Extension.COMPARISON, StandardComparisons.functionName(comparison) + ":any_any", call);
            case Operation.And _ -> calls.standard(Extension.BOOLEAN, "and:bool", call);
            case Operation.Or _ -> calls.standard(Extension.BOOLEAN, "or:bool", call);
            case Operation.Not _ -> calls.standard(Extension.BOOLEAN, "not:bool", call);
            case Operation.IsNull _ -> calls.standard(Extension.COMPARISON, "is_null:any", call);
            case Operation.Try _ ->
                throw new SheafException(ErrorKind.UNSUPPORTED, "TRY cannot be written as Substrait");
            case Operation.Coalesce _ -> calls.standard(Extension.COMPARISON, "coalesce:any", call);
            case Operation.In(List<Scalar> values) -> in(call.argument(0), values);
            case Operation.Case _ -> ifThen(call.arguments());
            case Operation.Let _, Operation.Variable _ ->
                throw PlanErrors.unwritable("a volatile operand that is compared several times");
            case Operation.Cast(boolean lenient) -> cast(call.argument(0), call.type(), lenient);
            case Operation.Invoke(LambdaFunction function) ->
                throw PlanErrors.unwritable("the lambda of " + function.name());
            case Operation.Invoke(ColumnCast _) -> cast(call.argument(0), call.type(), false);
            case Operation.Invoke(SecondsRounding rounding) -> {
                Expression rounded = cast(write(call.argument(0)), rounding.target(call.type()), false);
                yield cast(rounded, ProtoTypes.write(call.type()), false);
            }
            case Operation.Invoke(ScalarFunction function) ->
                calls.scalar(function.name(), call.arguments(), call.type());
        };
    }

    private Expression in(Expr operand, List<Scalar> values) {
        return Expression.newBuilder()
                .setSingularOrList(Expression.SingularOrList.newBuilder()
                        .setValue(write(operand))
                        .addAllOptions(values.stream().map(this::constant).toList()))
                .build();
    }

    private Expression ifThen(List<Expr> arguments) {
        Expression.IfThen.Builder choice = Expression.IfThen.newBuilder();
        for (int i = 0; i + 1 < arguments.size(); i += 2) {
            choice.addIfsBuilder().setIf(write(arguments.get(i))).setThen(write(arguments.get(i + 1)));
        }
        return Expression.newBuilder()
                .setIfThen(choice.setElse(write(arguments.getLast())))
                .build();
    }

    private Expression cast(Expr operand, DataType type, boolean lenient) {
        // A bare NULL is written as an integer, which does not cast to every type.
        if (operand.type().equals(DataType.NULL)) {
            return constant(Scalar.nullOf(type));
        }
        if (!ProtoTypes.namesWithin(type).isEmpty()) {
            throw PlanErrors.unwritable("a cast to " + type);
        }
        return cast(write(operand), ProtoTypes.write(type), lenient);
    }

    private static Expression cast(Expression operand, Type type, boolean lenient) {
        return Expression.newBuilder()
                .setCast(Expression.Cast.newBuilder()
                        .setInput(operand)
                        .setType(type)
                        .setFailureBehavior(
                                lenient
                                        ? FailureBehavior.FAILURE_BEHAVIOR_RETURN_NULL
                                        : FailureBehavior.FAILURE_BEHAVIOR_THROW_EXCEPTION))
                .build();
    }

    private Subquery.Builder subquery(Expr.Subquery subquery) {
        List<Expression> operands = write(subquery.operands());
        scopes.enterSubquery(subquery.correlation(), row);
        Rel query = relations.write(subquery.query());
        scopes.leave();
        Subquery.Builder out = Subquery.newBuilder();
        return switch (subquery.form()) {
            case SCALAR -> out.setScalar(Subquery.Scalar.newBuilder().setInput(query));
            case EXISTS ->
                out.setSetPredicate(Subquery.SetPredicate.newBuilder()
                        .setPredicateOp(Subquery.SetPredicate.PredicateOp.PREDICATE_OP_EXISTS)
                        .setTuples(query));
            case ANY ->
                subquery.comparison() == Comparison.EQUAL
                        ? out.setInPredicate(Subquery.InPredicate.newBuilder()
                                .addAllNeedles(operands)
                                .setHaystack(query))
                        : out.setSetComparison(Subquery.SetComparison.newBuilder()
                                .setReductionOp(Subquery.SetComparison.ReductionOp.REDUCTION_OP_ANY)
                                .setComparisonOp(StandardComparisons.operator(subquery.comparison()))
                                .setLeft(operands.getFirst())
                                .setRight(query));
        };
    }

    List<SortField> sortFields(List<SortKey> keys) {
        return keys.stream()
                .map(key -> SortField.newBuilder()
                        .setExpr(write(key.column().ref()))
                        .setDirection(direction(key))
                        .build())
                .toList();
    }

    private static SortDirection direction(SortKey key) {
        if (key.descending()) {
            return key.nullsFirst()
                    ? SortDirection.SORT_DIRECTION_DESC_NULLS_FIRST
                    : SortDirection.SORT_DIRECTION_DESC_NULLS_LAST;
        }
        return key.nullsFirst()
                ? SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST
                : SortDirection.SORT_DIRECTION_ASC_NULLS_LAST;
    }
}
