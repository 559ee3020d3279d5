package dev.sheaf.logical.plan;

import dev.sheaf.exec.type.DataType;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A column, known by its id. Exactly one node of a plan defines it; the name is for people. Ids are unique in the
 * process, so plans that were built apart combine without clashes. Nothing may depend on their values.
 */
public record Column(long id, String name, DataType type) {
    private static final AtomicLong IDS = new AtomicLong();

    public static Column fresh(String name, DataType type) {
        return new Column(IDS.incrementAndGet(), name, type);
    }

    /** A new column of the same name and type. */
    public Column copy() {
        return fresh(name, type);
    }

    public Expr.ColumnRef ref() {
        return new Expr.ColumnRef(this);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Column other && id == other.id;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public String toString() {
        return name;
    }
}
