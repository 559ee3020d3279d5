package dev.sheaf.promql;

import dev.sheaf.promql.syntax.PromqlParsing;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;

/** What an instant query gives, in the words of Prometheus's HTTP API. A range query always gives a matrix. */
public enum ResultType {
    SCALAR,
    STRING,
    VECTOR,
    MATRIX;

    private static final Set<String> SCALAR_FUNCTIONS =
            Set.of("scalar", "time", "pi", "start", "end", "step", "range", "min_of", "max_of");

    /** It checks only the syntax. */
    public static ResultType of(String query) {
        PromqlTree tree = PromqlParsing.parse(query);
        return switch (tree) {
            case PromqlTree.StringLiteral _ -> STRING;
            case PromqlTree.InnerQuery _ -> MATRIX;
            case PromqlTree.Selector selector when selector.range() != null -> MATRIX;
            default -> isScalar(tree) ? SCALAR : VECTOR;
        };
    }

    /** Without recursion, since nothing has limited the tree's height yet. */
    private static boolean isScalar(PromqlTree tree) {
        var operands = new ArrayDeque<>(List.of(tree));
        while (!operands.isEmpty()) {
            switch (operands.pop()) {
                case PromqlTree.Negation(PromqlTree operand) -> operands.push(operand);
                case PromqlTree.Infix infix -> operands.addAll(List.of(infix.left(), infix.right()));
                case PromqlTree.Application call when SCALAR_FUNCTIONS.contains(call.name()) -> {}
                case PromqlTree.NumberLiteral _ -> {}
                default -> {
                    return false;
                }
            }
        }
        return true;
    }
}
