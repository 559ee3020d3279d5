package dev.sheaf.promql.syntax;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import org.antlr.v4.runtime.Token;

/** The errors of a PromQL query. */
public final class PromqlErrors {
    private PromqlErrors() {}

    public static SheafException invalid(String problem) {
        return new SheafException(ErrorKind.INVALID, "Invalid PromQL: " + problem);
    }

    public static SheafException unsupported(String feature) {
        return new SheafException(ErrorKind.UNSUPPORTED, "Not supported in PromQL: " + feature);
    }

    /** {@code limit} is a number and its unit. */
    public static SheafException tooLarge(String limit) {
        return new SheafException(ErrorKind.RESOURCE, "The PromQL query is too large: the limit is " + limit);
    }

    public static SheafException tooDeep() {
        return new SheafException(
                ErrorKind.RESOURCE,
                "The PromQL query is nested too deeply: the limit is " + PromqlTree.MAX_DEPTH + " levels");
    }

    static SheafException syntax(Token at, String problem) {
        return new SheafException(
                ErrorKind.SYNTAX,
                "PromQL syntax error at line " + at.getLine() + ", column " + (at.getCharPositionInLine() + 1) + ": "
                        + problem);
    }
}
