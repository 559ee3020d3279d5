package dev.sheaf.logical.builder;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Optional;

/** A function in FROM that stands for a query over other relations, which is then optimized as part of the statement. */
public interface TableMacro extends Catalog.Macro {
    /** The query for these constant arguments. */
    Plan.Root expand(List<Scalar> arguments, Reach reach);

    /** The relations that the call can see. */
    interface Reach {
        /** As they were spelled at creation. Names match in any case, and the first that does counts. */
        List<String> names();

        /** Whether the call is part of this view, so that reading it would be a cycle. */
        boolean encloses(String name);

        /** All its rows, under fresh columns. The statement may go on after a failure. */
        Plan.Root read(String name);

        /** What a reference among those rows reads. */
        PlanNode subtree(PlanNode.Reference reference);

        /** One of the catalog's table functions. */
        Optional<TableFunction> tableFunction(String name);
    }
}
