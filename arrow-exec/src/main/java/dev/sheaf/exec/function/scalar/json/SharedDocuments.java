package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets the paths over one column parse it once. {@code j ->> 'a'} and {@code j ->> 'b'} become {@code json_index(j) ->> 'a'}
 * and {@code json_index(j) ->> 'b'}, whose common part is then shared like any other.
 */
public final class SharedDocuments {
    private static final Operation INDEX = new Operation.Invoke(function("json_index", "A text with its index.")
            .takes(DocumentArgument.JSON)
            .returns(DocumentArgument.INDEXED)
            .kernelWith((call, memory) -> {
                var json = new DocumentArgument(call, 0, memory);
                return Kernels.perRow(
                        (arguments, row, result) -> json.at(arguments, row).store((BytesVector) result, row));
            }));

    /** The different searches of each document. */
    private final Map<BoundExpr, Set<BoundExpr>> searches = new HashMap<>();

    private SharedDocuments() {}

    public static List<BoundExpr> in(List<BoundExpr> expressions) {
        var documents = new SharedDocuments();
        expressions.forEach(documents::collect);
        return documents.searches.isEmpty()
                ? expressions
                : expressions.stream().map(documents::rewrite).toList();
    }

    private void collect(BoundExpr expression) {
        if (expression instanceof BoundExpr.Call call) {
            if (isSearch(call)) {
                searches.computeIfAbsent(call.arguments().getFirst(), _ -> new HashSet<>())
                        .add(call);
            }
            call.arguments().forEach(this::collect);
        }
    }

    private BoundExpr rewrite(BoundExpr expression) {
        if (!(expression instanceof BoundExpr.Call call)) {
            return expression;
        }
        var arguments =
                new ArrayList<>(call.arguments().stream().map(this::rewrite).toList());
        if (isSearch(call)
                && searches.getOrDefault(call.arguments().getFirst(), Set.of()).size() > 1) {
            arguments.set(0, new BoundExpr.Call(INDEX, List.of(arguments.getFirst()), DocumentArgument.INDEXED));
        }
        return new BoundExpr.Call(call.operation(), List.copyOf(arguments), call.type());
    }

    /** A search by a computed path reads no text where that path is NULL, so sharing could add an error. */
    private static boolean isSearch(BoundExpr.Call call) {
        return call.operation() instanceof Operation.Invoke(ScalarFunction function)
                && JsonSearching.isSearch(function)
                && call.arguments().stream()
                        .skip(1)
                        .allMatch(path -> path instanceof BoundExpr.Constant(Scalar value) && !value.isNull());
    }
}
