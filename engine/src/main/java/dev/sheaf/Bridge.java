package dev.sheaf;

import dev.sheaf.database.ApiBridge;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;

/** The one way from Sheaf's other modules to what this package hides. */
final class Bridge extends ApiBridge<Session, DataFrame> {
    @Override
    public ClientContext context(Session session) {
        return session.database();
    }

    @Override
    public ClientContext database(DataFrame frame) {
        return frame.database();
    }

    @Override
    public Query query(DataFrame frame, ClientContext database) {
        return frame.queryIn(database);
    }

    @Override
    public DataFrame frame(Session session, Query query) {
        return session.frame(query);
    }
}
