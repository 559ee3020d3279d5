package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expressions that choose among values of one type. */
public final class Choices {
    public record Branch(Expr condition, Expr result) {}

    private Choices() {}

    /** A choice that is written as a function, or null if {@code name} is none. Only nullif asks an argument twice. */
    public static @Nullable Expr call(String name, List<Supplier<Expr>> arguments) {
        return switch (name) {
            case "coalesce" -> {
                if (arguments.isEmpty()) {
                    throw new SheafException(ErrorKind.INVALID, "Function coalesce takes at least one argument");
                }
                yield coalesce(values(arguments));
            }
            case "ifnull", "nvl" -> coalesce(values(exactly(2, name, arguments)));
            case "nullif" ->
                nullIf(
                        exactly(2, name, arguments).getFirst(),
                        arguments.getLast().get());
            case "nvl2" -> {
                List<Expr> values = values(exactly(3, name, arguments));
                yield caseWhen(List.of(new Branch(Exprs.isNull(values.get(0)), values.get(2))), values.get(1));
            }
            case "if", "iif" -> {
                List<Expr> values = values(exactly(3, name, arguments));
                yield caseWhen(List.of(new Branch(values.get(0), values.get(1))), values.get(2));
            }
            default -> null;
        };
    }

    private static List<Expr> values(List<Supplier<Expr>> arguments) {
        return arguments.stream().map(Supplier::get).toList();
    }

    private static List<Supplier<Expr>> exactly(int count, String name, List<Supplier<Expr>> arguments) {
        if (arguments.size() != count) {
            throw new SheafException(
                    ErrorKind.INVALID, "Function " + name + " takes " + count + " arguments, not " + arguments.size());
        }
        return arguments;
    }

    /** The result of the first branch whose condition is true. There is at least one branch. */
    public static Expr caseWhen(List<Branch> branches, Expr otherwise) {
        List<Expr> results = Conversions.unify(
                Stream.concat(branches.stream().map(Branch::result), Stream.of(otherwise))
                        .toList(),
                "the results of CASE");
        var arguments = new ArrayList<Expr>();
        for (int i = 0; i < branches.size(); i++) {
            arguments.add(Conversions.condition(branches.get(i).condition(), "The condition of WHEN"));
            arguments.add(results.get(i));
        }
        arguments.add(results.getLast());
        return new Expr.Call(
                new Operation.Case(), List.copyOf(arguments), results.getLast().type());
    }

    /** The first of one or more values that is not NULL. */
    public static Expr coalesce(List<Expr> values) {
        List<Expr> unified = Conversions.unify(values, "the arguments of coalesce");
        return unified.size() == 1
                ? unified.getFirst()
                : new Expr.Call(
                        new Operation.Coalesce(), unified, unified.getFirst().type());
    }

    /** {@code value} is asked twice, for the reason that {@link Predicates} gives. */
    public static Expr nullIf(Supplier<Expr> value, Expr excluded) {
        return Operands.in(operands -> {
            Supplier<Expr> operand = operands.add(value);
            Expr matches = Predicates.compare(Comparison.EQUAL, operand.get(), excluded);
            return caseWhen(List.of(new Branch(matches, Exprs.nullOf(DataType.NULL))), operand.get());
        });
    }
}
