package dev.sheaf.exec.stop;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered tasks, for work that is no query. They have all stopped when it returns or throws. */
@FunctionalInterface
public interface TaskRunner {
    /** One after another, on the caller's thread. */
    TaskRunner HERE = (count, task) -> IntStream.range(0, count).forEach(task);

    void run(int count, IntConsumer task);
}
