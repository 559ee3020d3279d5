package dev.sheaf.logical.catalog;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A source of rows, as it was when a statement was bound. Tables that are {@code equals} have the same rows, so their
 * scans can be shared.
 */
public interface Table {
    /** A short name for plans to show. */
    String name();

    List<Field> fields();

    /** An estimate. */
    double rowCount();

    /** Estimates for one field. They steer plans, and never decide an answer. */
    ColumnStatistics statistics(int field);

    /**
     * The same rows, with a further field for each field of a struct that is stored apart from the others.
     *
     * @param first the number of the first of those. Fields of NULLs fill any gap, for a table that extends this one
     */
    default Table withStructFields(int first) {
        return this;
    }

    /** In a table that {@link #withStructFields} gave, the fields that hold a struct's fields; otherwise none. */
    default List<Integer> fieldsWithin(int field) {
        return List.of();
    }

    /** The number of rows, if it is certain without a scan. */
    default OptionalLong exactRowCount() {
        return OptionalLong.empty();
    }

    /** Whether a scan pays only for the columns that it reads, and there only for the pages that hold a wanted row. */
    default boolean skipsPages() {
        return false;
    }

    /** Whether a scan makes requests over the network. */
    default boolean isRemote() {
        return false;
    }

    /** If it is no more than a description of versions of files, and so may outlive its statement: its size on the heap. */
    default OptionalLong metadataBytes() {
        return OptionalLong.empty();
    }

    /** Whether it can be scanned only once, so that all its readers in a plan must share one scan. */
    default boolean isOneShot() {
        return false;
    }

    /** Whether a scan runs the application's code, which may block, and may give a later statement other rows. */
    default boolean callsApplication() {
        return false;
    }

    /** If its rows can be changed: the same rows, with a last BIGINT field that tells each apart, by which a change points at it. */
    default Optional<Table> withRowIds() {
        return Optional.empty();
    }

    /** If it keeps earlier versions of itself, those. */
    default Optional<TableHistory> history() {
        return Optional.empty();
    }

    /**
     * An equal table, for a scan that has the conjuncts {@code filters}. A table for which estimates cost reads makes
     * them only from now on, and only of the files that the filters leave. They still describe all its rows.
     */
    default Table focusedOn(Supplier<List<BoundExpr>> filters) {
        return this;
    }

    /** What is certain of one field without a scan. */
    default ExactSummary exactSummary(int field) {
        return ExactSummary.UNKNOWN;
    }
}
