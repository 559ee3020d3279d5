package dev.sheaf.physical.scan;

/** An immutable scan operator. Plans show it by its class name. */
public interface ScanExec {
    ScanRequest request();

    /** The table, as plans show it. */
    String describe();

    /** Begins one pass. Every join filter that will come in time is already published. */
    Morsels start(ScanContext context);
}
