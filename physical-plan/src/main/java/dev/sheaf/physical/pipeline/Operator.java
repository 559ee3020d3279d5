package dev.sheaf.physical.pipeline;

/** The middle of a pipeline: it passes on what a batch gives before it takes the next. */
@FunctionalInterface
public interface Operator {
    BatchConsumer open(Worker worker, BatchConsumer output);
}
