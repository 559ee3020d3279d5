package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What all parts of one statement share while it is bound.
 *
 * @param subtrees the CTEs so far, each after those that it reads
 * @param openViews the views being expanded, the outermost first
 */
record Binding(
        Catalog catalog, Calls calls, Instant now, Limits limits, List<Plan.Subtree> subtrees, List<String> openViews) {

    Binding(Catalog catalog, FunctionRegistry functions, Instant now) {
        this(catalog, new Calls(functions), now, new Limits(), new ArrayList<>(), new ArrayList<>());
    }

    Plan plan(Plan.Root root) {
        return new Plan(List.copyOf(subtrees), List.of(root));
    }
}
