package dev.sheaf.datasource.text;

/** A fault at a byte offset of a file's text. {@link FileText#error} turns the offset into a line. */
public final class BadRow extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_SHOWN = 60;

    private final long offset;
    private final String reason;

    public BadRow(long offset, String reason) {
        super(reason, null, false, false);
        this.offset = offset;
        this.reason = reason;
    }

    public long offset() {
        return offset;
    }

    public String reason() {
        return reason;
    }

    /** A value as a message shows it: in quotes, short, and on one line. */
    public static String show(String value) {
        String shown = value.length() > MAX_SHOWN ? value.substring(0, MAX_SHOWN) + "..." : value;
        return "'" + shown.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n") + "'";
    }
}
