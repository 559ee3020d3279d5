package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/**
 * An immutable physical operator. All its state is made in {@link #connect} and belongs to one execution, so a plan
 * can run again, or twice at once.
 */
public interface Exec {
    /** The types of the columns that it puts out. */
    List<DataType> types();

    List<Exec> inputs();

    default String name() {
        return getClass().getSimpleName();
    }

    /** What plans show after the name. */
    String describe();

    /** Whether what it makes of a row that streams through it does not depend on the rows before. */
    default boolean isRowWise() {
        return false;
    }

    /** Adds its work, and that of its inputs, to {@code graph}, and returns the pipelines that carry its rows. */
    Flow connect(PipelineGraph graph);
}
