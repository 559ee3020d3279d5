package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A call of a {@link TableMacro}, which sees the CTEs, views and tables that a name in its place would. */
record MacroCall(Environment environment) implements TableMacro.Reach {
    /** A macro bounds the height of its own plan. This bounds how many can stand on one another. */
    private static final int LEVELS = 150;

    Plan.Root expand(TableMacro macro, List<Scalar> arguments) {
        return environment.binding().limits().nested(LEVELS, () -> macro.expand(arguments, this));
    }

    @Override
    public List<String> names() {
        return Stream.concat(
                        environment.visibleCommonTables().map(Environment.CommonTable::name),
                        environment
                                .binding()
                                .catalog()
                                .relationNames(environment.binding().searchPath())
                                .stream())
                .toList();
    }

    @Override
    public boolean encloses(String name) {
        return environment.binding().isWithin(new TableNames(environment.binding()).resolve(new Name(name, true)));
    }

    @Override
    public Plan.Root read(String name) {
        List<Binding.Expansion> expansions = environment.binding().expansions();
        int open = expansions.size();
        try {
            FromItem source = new TableBinder(environment).named(new Name(name, true));
            return new Plan.Root(source.node(), source.namespace().columnNames());
        } finally {
            expansions.subList(open, expansions.size()).clear();
        }
    }

    @Override
    public PlanNode subtree(PlanNode.Reference reference) {
        return environment.binding().subtrees().get(reference.ordinal()).node();
    }

    @Override
    public Optional<TableFunction> tableFunction(String name) {
        return environment.binding().catalog().tableFunction(name);
    }
}
