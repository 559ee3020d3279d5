package dev.sheaf.physical.scan;

/** An immutable scan operator. Plans show it by its class name. */
public interface ScanExec {
    ScanRequest request();

    /** The table, as plans show it. */
    String describe();

    /** Whether every pass gives a reader the same rows in the same order, so that a query can go on in another pass. */
    default boolean isRepeatable() {
        return true;
    }

    /** Whether its pass should be started with the execution, for {@link Morsels#prefetch}. */
    default boolean startsEarly() {
        return false;
    }

    /** Begins one pass. Unless it {@link #startsEarly}, every join filter that will come in time is already published. */
    Morsels start(ScanContext context);
}
