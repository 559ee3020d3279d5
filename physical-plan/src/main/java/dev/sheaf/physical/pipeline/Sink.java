package dev.sheaf.physical.pipeline;

/** The end of one or more pipelines. Workers open it at the same time, and each fills a state of its own. */
@FunctionalInterface
public interface Sink {
    BatchConsumer open(Worker worker);
}
