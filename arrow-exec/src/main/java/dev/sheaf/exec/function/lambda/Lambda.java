package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A closed expression: its inputs are its parameters, and then the values that it captures. Those are ordinary arguments of
 * the call that runs it, so the optimizer sees what it reads without knowing about lambdas. Over a column {@code rebate},
 * {@code list_transform(prices, p -> p - rebate)} is a call on {@code (prices, rebate)} with the body {@code #0 - #1}.
 *
 * <p>The parameters' names are for plans to show, and lambdas that differ only in those are equal.
 */
public record Lambda(List<String> parameters, BoundExpr body) {
    /** The input of a body at {@code index}. */
    public static BoundExpr.Input input(int index, DataType type) {
        return new BoundExpr.Input(index, "#" + index, type);
    }

    int arity() {
        return parameters.size();
    }

    String format(List<String> captures) {
        String head = arity() == 1 ? parameters.getFirst() : "(" + String.join(", ", parameters) + ")";
        return head + " -> "
                + format(
                        body,
                        Stream.concat(parameters.stream(), captures.stream()).toList());
    }

    private static String format(BoundExpr part, List<String> inputs) {
        return switch (part) {
            case BoundExpr.Input input -> inputs.get(input.index());
            case BoundExpr.Constant constant -> constant.toString();
            case BoundExpr.Call call ->
                call.operation()
                        .format(
                                call.arguments().stream()
                                        .map(each -> format(each, inputs))
                                        .toList(),
                                call.type());
        };
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Lambda other && arity() == other.arity() && body.equals(other.body);
    }

    @Override
    public int hashCode() {
        return body.hashCode();
    }
}
