package dev.sheaf.logical.plan;

/** Defines {@code column}, unless the value is that very column, which is then passed through. */
public record Assignment(Column column, Expr value) {
    public static Assignment passing(Column column) {
        return new Assignment(column, column.ref());
    }

    public boolean isPassThrough() {
        return value instanceof Expr.ColumnRef(Column source) && source.equals(column);
    }
}
