package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Comparisons and boolean connectives.
 *
 * <p>An operand that stands more than once in the result comes from a supplier, which is asked once for each place: a
 * subquery defines columns, so one instance may not stand twice in a plan. {@link Operands} gives it one value in all.
 */
public final class Predicates {
    private Predicates() {}

    public static Expr and(List<Expr> terms) {
        return Exprs.and(conditions(terms, "An operand of AND"));
    }

    public static Expr or(List<Expr> terms) {
        return Exprs.or(conditions(terms, "An operand of OR"));
    }

    private static List<Expr> conditions(List<Expr> terms, String role) {
        return terms.stream().map(term -> Conversions.condition(term, role)).toList();
    }

    public static Expr not(Expr operand) {
        return Exprs.not(Conversions.condition(operand, "The operand of NOT"));
    }

    /** IS TRUE or IS FALSE, which never give NULL. */
    public static Expr is(Expr operand, boolean truth) {
        Expr condition = Conversions.condition(operand, "The operand of IS " + (truth ? "TRUE" : "FALSE"));
        return Exprs.compare(Comparison.NOT_DISTINCT, condition, truth ? Exprs.TRUE : Exprs.FALSE);
    }

    public static Expr compare(Comparison comparison, Expr left, Expr right) {
        List<Expr> written = List.of(
                asLabel(comparison, unwrapJson(left, right), right),
                asLabel(comparison, unwrapJson(right, left), left));
        List<Expr> operands = Collations.keys(Conversions.unify(written, "the comparison " + comparison.symbol()));
        return Exprs.compare(comparison, operands.getFirst(), operands.getLast());
    }

    /** Text that is not one of an ENUM's labels differs from them all, but has no place in their order. */
    private static Expr asLabel(Comparison comparison, Expr operand, Expr other) {
        boolean orders = switch (comparison) {
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
            case EQUAL, NOT_EQUAL, DISTINCT, NOT_DISTINCT -> false;
        };
        return orders
                        && other.type().kind() == TypeKind.ENUM
                        && operand instanceof Expr.Literal
                        && operand.type().equals(DataType.VARCHAR)
                ? Conversions.cast(operand, other.type())
                : operand;
    }

    /** Beside a number or a boolean, JSON is cast to one. It keeps its fraction, so that 1.4 is more than 1. */
    private static Expr unwrapJson(Expr value, Expr other) {
        DataType type = other.type();
        if (!value.type().equals(DataType.JSON) || !(type.isNumeric() || type.equals(DataType.BOOLEAN))) {
            return value;
        }
        DataType exact = DataType.decimal(DataType.MAX_PRECISION, DataType.MAX_NARROW_PRECISION);
        return Conversions.cast(value, type.isFloating() ? DataType.DOUBLE : type.isNumeric() ? exact : type);
    }

    /** Compares two rows field by field. In an ordering, the first pair of fields that differ decides. */
    public static Expr compareRows(Comparison comparison, List<Supplier<Expr>> left, List<Supplier<Expr>> right) {
        if (left.size() != right.size()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot compare a row of " + left.size() + " values with one of " + right.size());
        }
        return Operands.in(operands -> compareFields(comparison, operands.addAll(left), operands.addAll(right)));
    }

    private static Expr compareFields(Comparison comparison, List<Supplier<Expr>> left, List<Supplier<Expr>> right) {
        BiFunction<Comparison, Integer, Expr> field = (operator, i) ->
                compare(operator, left.get(i).get(), right.get(i).get());
        var terms = new ArrayList<Expr>();
        for (int i = 0; i < left.size(); i++) {
            terms.add(
                    switch (comparison) {
                        case EQUAL, NOT_EQUAL, DISTINCT, NOT_DISTINCT -> field.apply(comparison, i);
                        case LESS, LESS_OR_EQUAL ->
                            decidedAt(i, i < left.size() - 1 ? Comparison.LESS : comparison, field);
                        case GREATER, GREATER_OR_EQUAL ->
                            decidedAt(i, i < left.size() - 1 ? Comparison.GREATER : comparison, field);
                    });
        }
        boolean needsAll = comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT;
        return needsAll ? Exprs.and(terms) : Exprs.or(terms);
    }

    private static Expr decidedAt(int position, Comparison comparison, BiFunction<Comparison, Integer, Expr> field) {
        return Exprs.and(IntStream.rangeClosed(0, position)
                .mapToObj(i -> field.apply(i < position ? Comparison.EQUAL : comparison, i))
                .toList());
    }

    public static Expr between(Supplier<Expr> operand, Expr low, Expr high) {
        return Operands.in(operands -> {
            Supplier<Expr> value = operands.add(operand);
            return Exprs.and(List.of(
                    compare(Comparison.GREATER_OR_EQUAL, value.get(), low),
                    compare(Comparison.LESS_OR_EQUAL, value.get(), high)));
        });
    }

    /** Whether the row equals one of {@code items}. */
    public static Expr rowIn(List<Supplier<Expr>> row, List<List<Supplier<Expr>>> items) {
        return Operands.in(operands -> {
            List<Supplier<Expr>> fields = operands.addAll(row);
            return Exprs.or(items.stream()
                    .map(item -> compareRows(Comparison.EQUAL, fields, item))
                    .toList());
        });
    }

    /** A lookup in a set if every item is a literal, and otherwise an OR of equalities. */
    public static Expr in(Supplier<Expr> operand, List<Expr> items) {
        if (!items.stream().allMatch(Expr.Literal.class::isInstance)) {
            return Operands.in(operands -> {
                Supplier<Expr> value = operands.add(operand);
                return Exprs.or(items.stream()
                        .map(item -> compare(Comparison.EQUAL, value.get(), item))
                        .toList());
            });
        }
        List<Expr> unified = Collations.keys(Conversions.unify(
                Stream.concat(Stream.of(operand.get()), items.stream()).toList(), "the IN list"));
        List<Scalar> values =
                unified.stream().skip(1).map(Conversions::evaluate).toList();
        return new Expr.Call(new Operation.In(values), List.of(unified.getFirst()), DataType.BOOLEAN);
    }
}
