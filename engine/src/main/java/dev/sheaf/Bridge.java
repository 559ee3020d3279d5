package dev.sheaf;

import dev.sheaf.engine.ApiBridge;
import dev.sheaf.engine.Database;
import dev.sheaf.engine.Query;

/** The one way from Sheaf's other modules to what this package hides. */
final class Bridge extends ApiBridge<Session, DataFrame> {
    @Override
    public Database database(DataFrame frame) {
        return frame.database();
    }

    @Override
    public Query query(DataFrame frame, Database database) {
        return frame.queryIn(database);
    }

    @Override
    public DataFrame frame(Session session, Query query) {
        return session.frame(query);
    }
}
