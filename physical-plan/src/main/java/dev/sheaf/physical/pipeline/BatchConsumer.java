package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.vector.Batch;

/** One worker's end of an operator or a sink. Only that worker calls it. */
@FunctionalInterface
public interface BatchConsumer {
    /**
     * Takes a borrowed batch. The engine drops empty batches on the way, so they may be pushed but never arrive.
     *
     * @return false if no more rows are wanted from this pipeline, by any worker
     */
    boolean push(Batch batch);
}
