package dev.sheaf.database.result;

/** The outcome of a statement that is not a query: the number of rows that it wrote. */
public record UpdateCount(long rows) implements Outcome {
    public static final UpdateCount NONE = new UpdateCount(0);

    @Override
    public void close() {}
}
