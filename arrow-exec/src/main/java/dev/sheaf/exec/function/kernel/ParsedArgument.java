package dev.sheaf.exec.function.kernel;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a text argument compiles to, such as a pattern or a time zone. It is compiled when a row first needs it, and
 * again only when a row's text differs from the last. An instance belongs to one worker.
 */
public final class ParsedArgument<T> {
    private static final int MAX_CHARACTERS = 50_000;

    private final int[] positions;
    private final boolean isConstant;
    private final Function<List<String>, T> parser;
    private List<String> texts = List.of();
    private @Nullable T parsed;

    /** Parses several arguments together. Positions that the call lacks are left out of the parser's list. */
    public ParsedArgument(CallSite call, Function<List<String>, T> parser, int... positions) {
        this.positions = IntStream.of(positions)
                .filter(position -> position < call.arguments().size())
                .toArray();
        this.parser = parser;
        isConstant = IntStream.of(this.positions).allMatch(position -> call.constant(position) != null);
    }

    public static <T> ParsedArgument<T> of(CallSite call, int position, Function<String, T> parser) {
        return new ParsedArgument<>(call, texts -> parser.apply(texts.getFirst()), position);
    }

    public boolean isConstant() {
        return isConstant;
    }

    public T at(FlatVector[] arguments, int row) {
        if (parsed != null && isConstant) {
            return parsed;
        }
        List<String> current = new ArrayList<>(positions.length);
        for (int position : positions) {
            current.add(Kernels.textAt(arguments[position], row));
        }
        if (parsed == null || !current.equals(texts)) {
            parsed = parse(current);
            texts = current;
        }
        return parsed;
    }

    private T parse(List<String> arguments) {
        if (arguments.stream().anyMatch(text -> text.length() > MAX_CHARACTERS)) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The pattern or format is too long: the limit is " + MAX_CHARACTERS + " characters");
        }
        return parser.apply(arguments);
    }

    /** Whether parsing may raise an error: the text is not known before the rows are, or is known to be bad. */
    public boolean canFail(CallSite call) {
        if (!isConstant) {
            return true;
        }
        try {
            parsed = parse(IntStream.of(positions)
                    .mapToObj(position ->
                            Objects.requireNonNull(call.constant(position)).asText())
                    .toList());
            return false;
        } catch (SheafException _) {
            return true;
        }
    }
}
