package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.List;
import java.util.function.Supplier;

/** The predicates that are short for others: GLOB, OVERLAPS, and IN before a value. */
final class ShortPredicates {
    private record Period(Supplier<Expr> start, Supplier<Expr> end) {}

    private ShortPredicates() {}

    /** A constant pattern without brackets becomes that of a LIKE, whose prefix prunes. */
    static Expr glob(Calls calls, Expr text, Expr pattern) {
        if (!(pattern instanceof Expr.Literal(Scalar value))
                || value.isNull()
                || !value.type().equals(DataType.VARCHAR)
                || value.asText().contains("[")
                || value.asText().contains("\\")) {
            return calls.scalar("~~~", text, pattern);
        }
        String like = value.asText()
                .replace("%", "\\%")
                .replace("_", "\\_")
                .replace('*', '%')
                .replace('?', '_');
        return like.contains("\\")
                ? calls.scalar("like", text, Literals.text(like), Literals.text("\\"))
                : calls.scalar("like", text, Literals.text(like));
    }

    /** Whether a list has the element, a map the key, or a text the part. */
    static Expr in(Calls calls, Expr operand, Expr collection) {
        if (collection instanceof Expr.Literal(Scalar list) && list.type().kind() == TypeKind.LIST && !list.isNull()) {
            List<Expr> items = list.elements().stream()
                    .filter(item -> !item.isNull())
                    .<Expr>map(Expr.Literal::new)
                    .toList();
            if (!items.isEmpty()) {
                return Predicates.in(() -> operand, items);
            }
        }
        return switch (collection.type().kind()) {
            case LIST, NULL -> calls.scalar("list_contains", collection, operand);
            case MAP -> calls.scalar("map_contains", collection, operand);
            case VARCHAR -> calls.scalar("contains", collection, operand);
            default ->
                throw Errors.invalid(
                        "IN takes values in parentheses, a subquery, a list, a map or text, not " + collection.type());
        };
    }

    /** The standard's formula: a period includes its start and not its end, unless the two are equal. */
    static Expr overlaps(Calls calls, List<Supplier<Expr>> left, List<Supplier<Expr>> right) {
        if (left.size() != 2 || right.size() != 2) {
            throw Errors.invalid("OVERLAPS compares two periods, each written (start, end) or (start, interval)");
        }
        return Operands.in(operands -> {
            Period first = period(calls, operands.addAll(left));
            Period second = period(calls, operands.addAll(right));
            Expr startTogether = Exprs.and(List.of(
                    compare(Comparison.EQUAL, first.start, second.start),
                    Exprs.or(List.of(
                            compare(Comparison.EQUAL, first.end, second.end),
                            compare(Comparison.NOT_EQUAL, first.end, second.end)))));
            return Exprs.or(List.of(startsWithin(first, second), startsWithin(second, first), startTogether));
        });
    }

    /** The earlier point is the start. If one is NULL, that is the end. */
    private static Period period(Calls calls, List<Supplier<Expr>> written) {
        Supplier<Expr> from = written.getFirst();
        Supplier<Expr> to = () -> {
            Expr end = written.getLast().get();
            return end.type().equals(DataType.INTERVAL) ? calls.scalar("+", from.get(), end) : end;
        };
        return new Period(
                () -> calls.scalar("least", from.get(), to.get()),
                () -> Exprs.when(
                        Exprs.not(Exprs.isNull(compare(Comparison.EQUAL, from, to))),
                        calls.scalar("greatest", from.get(), to.get())));
    }

    private static Expr startsWithin(Period later, Period earlier) {
        return Exprs.and(List.of(
                compare(Comparison.GREATER, later.start, earlier.start),
                Exprs.or(List.of(
                        compare(Comparison.LESS, later.start, earlier.end),
                        compare(Comparison.LESS, later.end, earlier.end)))));
    }

    private static Expr compare(Comparison comparison, Supplier<Expr> left, Supplier<Expr> right) {
        return Predicates.compare(comparison, left.get(), right.get());
    }
}
