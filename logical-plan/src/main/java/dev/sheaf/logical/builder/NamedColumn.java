package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Column;

/**
 * An output of a {@link PlanBuilder}.
 *
 * @param alias the name of the table or the alias that it belongs to, or empty
 * @param lineage the handles that it had in the builders through which it has passed unchanged
 */
public record NamedColumn(String alias, String name, Column column, Lineage lineage) {
    static NamedColumn of(String name, Column column) {
        return new NamedColumn("", name, column, Lineage.NONE);
    }

    NamedColumn named(String other) {
        return new NamedColumn(alias, other, column, lineage);
    }

    NamedColumn in(Column other) {
        return new NamedColumn(alias, name, other, lineage);
    }

    NamedColumn withLineage(Lineage other) {
        return new NamedColumn(alias, name, column, other);
    }

    @Override
    public String toString() {
        return alias.isEmpty() ? name : alias + "." + name;
    }
}
