package dev.sheaf.streams;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import dev.sheaf.logical.plan.Plan;
import java.util.List;
import java.util.function.Supplier;

/** How a stream of a database folder finds what any process has committed to it. Thread-safe. */
public interface StreamStore {
    /** The stream and its summaries at one commit. */
    record Version(StreamRole role, Table rows, TableFiles files, List<Summary> summaries) {}

    /** {@code query} binds it to the stream's {@linkplain LiveStream#definition(String, List) definition}, and may fail. */
    record Summary(String name, SummaryRole role, Supplier<Table> states, Supplier<Plan> query) {}

    /** Throws if the stream has been dropped. */
    Version latest();
}
