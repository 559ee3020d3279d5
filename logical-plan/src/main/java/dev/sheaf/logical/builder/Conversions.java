package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Explicit casts, and the implicit ones that bring expressions to one type. */
public final class Conversions {
    private Conversions() {}

    /** A cast of a constant is evaluated at once, so that text such as {@code '2023-02-29'} fails before any row. */
    public static Expr cast(Expr operand, DataType type) {
        return convert(operand, type, false);
    }

    /** Gives NULL for the values on which {@link #cast} fails. */
    public static Expr tryCast(Expr operand, DataType type) {
        return convert(operand, type, true);
    }

    private static Expr convert(Expr written, DataType type, boolean lenient) {
        Checkpoint.tick();
        Expr operand = LocalTimes.fold(written);
        DataType source = operand.type();
        if (source.equals(type)) {
            return operand;
        }
        if (!Casts.exists(source, type)) {
            throw new SheafException(ErrorKind.INVALID, "Cannot cast " + source + " to " + type);
        }
        if (source.kind() == TypeKind.ENUM && type.equals(DataType.TIMESTAMPTZ)) {
            return convert(cast(operand, DataType.VARCHAR), type, lenient);
        }
        // A parameter with an offset of its own needs no zone.
        Expr.Call cast = LocalTimes.hasOffset(operand)
                ? new Expr.Call(new Operation.Cast(lenient), List.of(operand), type)
                : SessionZone.cast(operand, type, lenient);
        if (!(operand instanceof Expr.Literal(Scalar value))) {
            return cast;
        }
        if (value.isNull()) {
            ParameterProbe.noteConversion(value, type);
            return Exprs.nullOf(type);
        }
        try {
            return new Expr.Literal(LocalTimes.keepOffset(value, evaluate(cast)));
        } catch (SheafException failure) {
            if (source.equals(DataType.VARCHAR)) {
                throw failure;
            }
            // A number that does not fit may stand in a branch that no row takes.
            return cast;
        }
    }

    /** A time or a timestamp with no more than so many digits after the second, if any are given. */
    public static Expr rounded(Expr time, OptionalInt digits) {
        if (digits.isEmpty()) {
            return time;
        }
        Expr rounded =
                new Calls(FunctionRegistry.builtIn()).scalar("round_seconds", time, Exprs.bigint(digits.getAsInt()));
        return time instanceof Expr.Literal && !LocalTimes.hasOffset(time)
                ? new Expr.Literal(evaluate(rounded))
                : rounded;
    }

    /** Whether the expression reads no row, and has the same value each time. */
    public static boolean isConstant(Expr expr) {
        return !Exprs.isVolatile(expr)
                && !Exprs.anyMatch(expr, part -> !(part instanceof Expr.Literal || part instanceof Expr.Call));
    }

    /** The value of an expression that {@link #isConstant is constant}. */
    public static Scalar evaluate(Expr constant) {
        if (constant instanceof Expr.Literal(Scalar value)) {
            return value;
        }
        return Constants.evaluate(Exprs.bind(constant, column -> {
            throw new IllegalArgumentException("A constant cannot read " + column);
        }));
    }

    /** The expression as a BOOLEAN. {@code role} names it in the error, as in "The argument of WHERE". */
    public static Expr condition(Expr expr, String role) {
        if (!Coercions.isImplicit(Exprs.argument(expr), DataType.BOOLEAN)) {
            throw new SheafException(ErrorKind.INVALID, role + " must be of type BOOLEAN, not " + expr.type());
        }
        return cast(expr, DataType.BOOLEAN);
    }

    /** The type in which all the expressions meet. {@code role} names them in the error, as in "CASE results". */
    public static DataType commonType(List<Expr> exprs, String role) {
        DataType common = Coercions.common(
                exprs.stream().map(LocalTimes::fold).map(Exprs::argument).toList());
        if (common == null) {
            String types = exprs.stream()
                    .map(Expr::type)
                    .filter(type -> !type.equals(DataType.NULL))
                    .distinct()
                    .map(DataType::toString)
                    .collect(Collectors.joining(" and "));
            throw new SheafException(ErrorKind.INVALID, "Type mismatch in " + role + ": " + types + "; add a CAST");
        }
        return common;
    }

    /** The expressions, each cast to their {@link #commonType}. */
    public static List<Expr> unify(List<Expr> exprs, String role) {
        DataType common = commonType(exprs, role);
        return exprs.stream().map(expr -> cast(expr, common)).toList();
    }

    static List<Expr> cast(List<Expr> exprs, List<DataType> types) {
        return IntStream.range(0, exprs.size())
                .mapToObj(i -> cast(exprs.get(i), types.get(i)))
                .toList();
    }

    /** The query with its columns in their {@linkplain DataType#portable portable} types. */
    public static Plan portable(Plan query) {
        Plan.Root root = query.roots().getFirst();
        PlanNode node = cast(
                root.node(),
                root.fields().stream().map(field -> field.type().portable()).toList());
        return new Plan(query.subtrees(), List.of(new Plan.Root(node, root.names())));
    }

    /** The node with its columns cast to {@code types}. */
    public static PlanNode cast(PlanNode node, List<DataType> types) {
        List<Column> columns = node.columns();
        if (columns.stream().map(Column::type).toList().equals(types)) {
            return node;
        }
        var projection = new Projection();
        for (int i = 0; i < columns.size(); i++) {
            projection.add(columns.get(i).name(), cast(LocalTimes.source(node, columns.get(i)), types.get(i)));
        }
        return projection.over(node);
    }
}
