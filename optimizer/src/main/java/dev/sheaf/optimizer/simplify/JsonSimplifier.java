package dev.sheaf.optimizer.simplify;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.scalar.json.JsonSearching;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has a search of JSON start at the original text, so that this is parsed once, and once for all its searches:
 * {@code j::JSON -> 'a' ->> 'b'} becomes {@code j ->> '$.a.b'}.
 */
final class JsonSimplifier {
    private JsonSimplifier() {}

    static Call search(Call search) {
        if (!(search.argument(0) instanceof Call source)) {
            return search;
        }
        var arguments = new ArrayList<>(search.arguments());
        // The search checks the text as the cast does.
        if (source.operation().equals(new Operation.Cast(false))
                && source.argument(0).type().isText()) {
            arguments.set(0, source.argument(0));
            return new Call(search.operation(), List.copyOf(arguments), search.type());
        }
        Scalar path = joinedPath(source, search);
        return path == null
                ? search
                : new Call(search.operation(), List.of(source.argument(0), new Literal(path)), search.type());
    }

    /** json_exists tells a missing step from a NULL document, so it keeps its own path. */
    private static @Nullable Scalar joinedPath(Call source, Call search) {
        if (!(source.operation() instanceof Operation.Invoke(ScalarFunction function))
                || !JsonSearching.isExtraction(function)
                || search.type().equals(DataType.BOOLEAN)
                || !(source.argument(1) instanceof Literal(Scalar first))) {
            return null;
        }
        if (search.arguments().size() == 1) {
            return first;
        }
        return search.argument(1) instanceof Literal(Scalar second) ? JsonSearching.join(first, second) : null;
    }
}
