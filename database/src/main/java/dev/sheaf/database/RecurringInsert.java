package dev.sheaf.database;

import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.catalog.StreamViews;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.streams.recurring.RecurringQuery;
import java.time.Instant;
import java.util.Optional;

/** One turn of a recurring query that inserts. It is no part of its session's transaction. */
record RecurringInsert(StreamCommands session, RecurringQuery query, Instant turn, Cancellation cancellation) {
    /** Records that the turn has been taken, in a transaction of the database's own catalog. False if it was before. */
    @FunctionalInterface
    interface Claim {
        Claim NONE = _ -> true;

        boolean make(Transaction transaction);
    }

    /** The claim is committed with the rows if they go to the same catalog, and otherwise before them. */
    void run(Claim claim) {
        try (Reclaimer.Guard tables = session.runner().guardTables()) {
            SessionCatalog.View view = tables.cover(this::view);
            Statement.ChangeRows insert = bind(view);
            QualifiedName target = insert.target();
            Optional<StoredStream> stream = session.stored(view.get(target));
            boolean isInCatalog = stream.isPresent() || !StreamViews.isStream(view.get(target));
            boolean claimsFirst = query.stored() != null && (!isInCatalog || target.isAttached());
            if (claimsFirst && !session.catalog().writeBeside(StoredRules.nameOf(query.name()), keys(), claim::make)) {
                return;
            }
            if (!isInCatalog) {
                session.insertBeside(target, insert.rows(), view, cancellation);
                return;
            }
            boolean isDone = false;
            while (!isDone) {
                isDone = session.catalog()
                        .writeBeside(
                                target,
                                keys(),
                                transaction -> tryInsert(insert, view, claimsFirst ? Claim.NONE : claim, transaction));
            }
            stream.ifPresent(StoredStream::afterChange);
        }
    }

    /** False if another process has just changed the target. */
    private boolean tryInsert(
            Statement.ChangeRows first, SessionCatalog.View seen, Claim claim, Transaction transaction) {
        try (Reclaimer.Guard tables = session.runner().guardTables()) {
            SessionCatalog.View view = tables.cover(this::view);
            if (!transaction.agreesWith(view, first.target())) {
                return false;
            }
            if (!claim.make(transaction)) {
                return true;
            }
            Statement.ChangeRows insert = view.hasSameEntriesAs(seen) ? first : bind(view);
            if (!insert.target().matches(first.target())) {
                throw Transaction.conflict("the name \"" + first.target() + "\" has come to mean another table");
            }
            StreamCommands.requireFits(insert, view);
            Optional<StoredStream> stream = session.stored(view.get(insert.target()));
            if (stream.isEmpty()) {
                new TableWriter(transaction, transaction.tables(), session.runner(), keys(), cancellation)
                        .change(insert, _ -> {});
                return true;
            }
            try (QueryOutput output = session.runner().start(insert.rows(), cancellation)) {
                stream.get().insertIn(transaction, output::next);
            }
            return true;
        }
    }

    private SessionCatalog.View view() {
        return StandingWork.viewOf(query, session.catalog().committed(turn));
    }

    private Statement.ChangeRows bind(SessionCatalog.View view) {
        return (Statement.ChangeRows) session.binders().of(view).bind(query.query());
    }

    private UniqueKeys keys() {
        return new UniqueKeys(session.binders(), session.runner(), cancellation);
    }

    /** As {@link #run}, but it gives the failure. */
    Optional<SheafException> tryRun(Claim claim) {
        try {
            return session.runner().guard(cancellation, () -> {
                run(claim);
                return Optional.empty();
            });
        } catch (SheafException e) {
            return Optional.of(e);
        }
    }
}
