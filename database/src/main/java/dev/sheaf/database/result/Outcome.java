package dev.sheaf.database.result;

/** What one statement returns. */
public sealed interface Outcome extends AutoCloseable permits QueryOutput, UpdateCount {
    @Override
    void close();
}
