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

    /** Begins one pass. Every join filter that will come in time is already published. */
    Morsels start(ScanContext context);
}
