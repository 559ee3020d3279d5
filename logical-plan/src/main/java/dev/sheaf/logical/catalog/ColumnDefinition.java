package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Field;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link TableDefinition}.
 *
 * @param id from 1. It outlasts a change of name, and no other column of the table ever gets it
 * @param declaredType its type as it was written, if that admits fewer values than the field's, as {@code TIMESTAMP(3)} does
 * @param expression SQL for the value that a row gets if it brings none, or null for NULL
 */
public record ColumnDefinition(
        int id,
        Field field,
        @Nullable String declaredType,
        boolean notNull,
        Origin origin,
        @Nullable String expression,
        @Nullable String comment) {
    /** Where its values come from. */
    public enum Origin {
        /** From the statement, or else the expression, which is its default. */
        GIVEN,
        /** Likewise, with a default that draws on a sequence which belongs to the column. */
        IDENTITY_BY_DEFAULT,
        /** Only from such a sequence. */
        IDENTITY_ALWAYS,
        /** Only from the expression, which reads the row's other columns. It is stored like any other. */
        COMPUTED
    }

    /** A column without constraints or a default. */
    public static ColumnDefinition of(int id, Field field) {
        return new ColumnDefinition(id, field, null, false, Origin.GIVEN, null, null);
    }

    public String name() {
        return field.name();
    }

    /** SQL, or null if it has none. */
    public @Nullable String defaultValue() {
        return origin == Origin.COMPUTED ? null : expression;
    }

    /** Whether it owns the sequence on which its default draws. */
    public boolean isIdentity() {
        return origin == Origin.IDENTITY_BY_DEFAULT || origin == Origin.IDENTITY_ALWAYS;
    }

    /** Whether no statement may give it a value. */
    public boolean isGeneratedAlways() {
        return origin == Origin.IDENTITY_ALWAYS || origin == Origin.COMPUTED;
    }

    public ColumnDefinition withId(int next) {
        return new ColumnDefinition(next, field, declaredType, notNull, origin, expression, comment);
    }

    public ColumnDefinition withField(Field next) {
        return new ColumnDefinition(id, next, declaredType, notNull, origin, expression, comment);
    }

    public ColumnDefinition withDeclaredType(@Nullable String next) {
        return new ColumnDefinition(id, field, next, notNull, origin, expression, comment);
    }

    public ColumnDefinition withNotNull(boolean next) {
        return new ColumnDefinition(id, field, declaredType, next, origin, expression, comment);
    }

    public ColumnDefinition withExpression(Origin nextOrigin, @Nullable String next) {
        return new ColumnDefinition(id, field, declaredType, notNull, nextOrigin, next, comment);
    }

    public ColumnDefinition withComment(@Nullable String next) {
        return new ColumnDefinition(id, field, declaredType, notNull, origin, expression, next);
    }
}
