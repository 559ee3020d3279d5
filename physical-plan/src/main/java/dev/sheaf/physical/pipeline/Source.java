package dev.sheaf.physical.pipeline;

/** The start of a pipeline: rows in numbered morsels, whose order is the order of the rows. */
public interface Source {
    /** The number of morsels. Called once, when everything that the source waits for is done. */
    int begin();

    Work.Task open(Worker worker, BatchConsumer output);
}
