package dev.sheaf.physical.pipeline;

/** A producer whose readers are pipelines of their own. */
public interface FanOutPoint {
    /** The pipeline of reader {@code index}, which plans show as {@code exec}. */
    Flow reader(int index, Exec exec, boolean buffered);

    /** Settles which readers the producer's workers run, and which get a buffer. */
    void fuseReaders();

    /** Delays the producer until the joins that filter its readers are built, where it can be. */
    void awaitFilters();
}
