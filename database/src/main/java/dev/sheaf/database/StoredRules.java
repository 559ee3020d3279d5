package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.CatalogStore;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.streams.recurring.RecurringQueries;
import dev.sheaf.streams.recurring.RecurringQuery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Runs the recurring queries of a database folder that insert, for as long as the database is open. Thread-safe.
 *
 * <p>Every process that has the folder open tries each turn. The rows are committed together with the turn's time in the query's
 * entry, so only the first succeeds, and a crash leaves both or neither.
 */
final class StoredRules implements RecurringQueries.Runner<SheafException>, AutoCloseable {
    private final DatabaseInstance database;
    private final CatalogStore catalog;
    private final RecurringQueries<SheafException> schedule;
    private final Cancellation closing = new Cancellation();

    /** {@code catalog} is the database's own. */
    StoredRules(DatabaseInstance database, CatalogStore catalog) {
        this.database = database;
        this.catalog = catalog;
        this.schedule = new RecurringQueries<>(database.clock(), this, catalog.isDurable() ? () -> stored(true) : null);
    }

    static QualifiedName nameOf(String query) {
        return new QualifiedName(QualifiedName.MAIN, QualifiedName.Space.RECURRING_QUERY, query);
    }

    /** Those that insert, or else the others, which have no turns to make up for. In the order of their names. */
    List<RecurringQuery.Stored> stored(boolean inserting) {
        var all = new ArrayList<RecurringQuery.Stored>();
        for (CatalogEntry entry : catalog.latest().entriesIn(QualifiedName.MAIN)) {
            if (entry instanceof CatalogEntry.Recurring query && query.inserts() == inserting) {
                Instant lastTurn =
                        inserting ? query.lastTurn() : database.clock().instant();
                all.add(new RecurringQuery.Stored(
                        query.id(), query.name().name(), query.period(), query.sql(), query.schema(), lastTurn));
            }
        }
        return all;
    }

    /** Starts its thread, if the folder has come to have such queries. */
    void follow() {
        schedule.followStore();
    }

    RecurringQueries<SheafException> schedule() {
        return schedule;
    }

    @Override
    public Optional<SheafException> insert(RecurringQuery query, Instant turn) {
        QualifiedName name = nameOf(query.name());
        if (!(catalog.latest().get(name) instanceof CatalogEntry.Recurring entry && isDue(entry, query, turn))) {
            return Optional.empty();
        }
        try (OwnSession own = OwnSession.open(database, entry.settings())) {
            var session = new StreamCommands(database, own.catalog(), own.binders(), own.runner());
            return new RecurringInsert(session, query, turn, closing).tryRun(transaction -> {
                if (transaction.existing(name) instanceof CatalogEntry.Recurring now && isDue(now, query, turn)) {
                    transaction.redefine(now.after(turn));
                    return true;
                }
                return false;
            });
        } catch (SheafException e) {
            return Optional.of(e);
        }
    }

    private static boolean isDue(CatalogEntry.Recurring entry, RecurringQuery query, Instant turn) {
        return entry.id().equals(Objects.requireNonNull(query.stored()).id())
                && entry.lastTurn().isBefore(turn);
    }

    @Override
    public List<SheafException> start(List<RecurringQuery> batch, Instant now) {
        throw new IllegalStateException("Queries that give rows run in their listeners' sessions");
    }

    @Override
    public SheafException failed(SheafException cause) {
        return cause;
    }

    @Override
    public void close(SheafException result) {}

    @Override
    public void cancel() {
        closing.cancel();
    }

    @Override
    public void close() {
        schedule.close();
    }
}
