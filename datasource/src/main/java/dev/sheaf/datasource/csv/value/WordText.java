package dev.sheaf.datasource.csv.value;

/** Recognizes the values that are words, in any case. Reused from value to value. */
public final class WordText extends ValueCursor {
    public boolean isBlank(byte[] bytes, int from, int to) {
        open(bytes, from, to);
        return atEnd();
    }

    public boolean isBoolean(byte[] bytes, int from, int to) {
        open(bytes, from, to);
        return (acceptWord("true") || acceptWord("false")) && atEnd();
    }

    /** NaN or an infinity. */
    public boolean isNonFinite(byte[] bytes, int from, int to) {
        open(bytes, from, to);
        accept('-');
        return (acceptWord("nan") || acceptWord("infinity") || acceptWord("inf")) && atEnd();
    }
}
