package dev.sheaf.exec.regex;

/** A text is not a regular expression. The message is the bare reason, for the caller to explain in its own terms. */
public final class InvalidPatternException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidPatternException(String reason) {
        super(reason);
    }
}
