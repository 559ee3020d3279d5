package dev.sheaf.logical.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The versions of a table that can still be read, for {@code AT (...)} and {@code snapshots}. */
public interface TableHistory {
    /**
     * One commit.
     *
     * @param snapshotId in a format that has such ids besides its numbers
     * @param operation what the commit did, in the format's own word
     */
    record Commit(
            long version,
            @Nullable Long snapshotId,
            Instant time,
            @Nullable String operation) {}

    /** The error for a table that has no history. */
    static SheafException none(String table) {
        return new SheafException(
                ErrorKind.INVALID,
                "\"" + table
                        + "\" keeps no versions: only the tables of a database folder, and Iceberg and Delta tables, do");
    }

    /** The oldest first. */
    List<Commit> commits();

    /** The table as a commit left it, with the columns that it then had. A snapshot id will do for a version. */
    Optional<Table> at(long version);

    /** The version that was current at {@code time}, unless that is before all that is kept. */
    default Optional<Table> asOf(Instant time) {
        return commits().reversed().stream()
                .filter(commit -> !commit.time().isAfter(time))
                .findFirst()
                .flatMap(commit -> at(Objects.requireNonNullElse(commit.snapshotId(), commit.version())));
    }
}
