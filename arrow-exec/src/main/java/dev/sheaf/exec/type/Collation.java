package dev.sheaf.exec.type;

/**
 * The differences between texts that comparisons pass over. Only the building of a plan heeds it, by comparing keys that
 * lack those differences. Every operator and every bound still goes by bytes.
 */
public record Collation(boolean ignoresCase, boolean ignoresAccents) implements TypeDetail {
    @Override
    public String toString() {
        if (ignoresCase) {
            return ignoresAccents ? "NOCASE.NOACCENT" : "NOCASE";
        }
        return ignoresAccents ? "NOACCENT" : "BINARY";
    }
}
