package dev.sheaf.exec.expr;

import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/**
 * What a call does with its arguments. Logical and bound expressions share these, and differ only in their leaves.
 * Casts are explicit by now: whatever is compared, or chosen between, has one type.
 */
public sealed interface Operation {
    record Compare(Comparison comparison) implements Operation {}

    /** Two or more conjuncts. One that can fail sees only the rows that those before it have not made false. */
    record And() implements Operation {}

    /** Two or more disjuncts. One that can fail sees only the rows that those before it have not made true. */
    record Or() implements Operation {}

    record Not() implements Operation {}

    record IsNull() implements Operation {}

    /** Whether the one argument is among {@code values}, which have its type and may include NULL. */
    record In(List<Scalar> values) implements Operation {}

    /** The arguments are {@code when, then, when, then, ..., else}. Each sees only the rows that reach it. */
    record Case() implements Operation {}

    /** Each argument sees only the rows where those before it are NULL. */
    record Coalesce() implements Operation {}

    /** Converts to the type of the call. A lenient cast gives NULL where the other fails. */
    record Cast(boolean lenient) implements Operation {}

    /** The one argument, or NULL in the rows where computing it fails on a value. */
    record Try() implements Operation {}

    record Invoke(ScalarFunction function) implements Operation {}

    /** The second argument, in which {@code variable} stands for the first. That is computed once for each row. */
    record Let(long variable) implements Operation {}

    /** The value that the enclosing {@link Let} names. It counts as volatile, so nothing folds it or moves it out. */
    record Variable(long id) implements Operation {}

    /** A call of this operation, as plans show it. */
    default String format(List<String> arguments, DataType type) {
        return switch (this) {
            case Compare(Comparison comparison) -> infix(comparison.symbol(), arguments);
            case And _ -> infix("AND", arguments);
            case Or _ -> infix("OR", arguments);
            case Not _ -> "NOT " + arguments.getFirst();
            case IsNull _ -> "(" + arguments.getFirst() + " IS NULL)";
            case In(List<Scalar> values) -> "(" + arguments.getFirst() + " IN " + values + ")";
            case Case _ -> prefix("case", arguments);
            case Coalesce _ -> prefix("coalesce", arguments);
            case Try _ -> prefix("try", arguments);
            case Let _ -> prefix("let", arguments);
            case Variable _ -> "drawn";
            case Cast(boolean lenient) ->
                (lenient ? "TRY_CAST(" : "CAST(") + arguments.getFirst() + " AS " + type + ")";
            case Invoke(ScalarFunction function) -> function.format(arguments);
        };
    }

    private static String infix(String symbol, List<String> arguments) {
        return "(" + String.join(" " + symbol + " ", arguments) + ")";
    }

    private static String prefix(String name, List<String> arguments) {
        return name + "(" + String.join(", ", arguments) + ")";
    }
}
