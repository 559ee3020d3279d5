package dev.sheaf.server.prometheus;

import dev.sheaf.CancelToken;
import dev.sheaf.Result;
import dev.sheaf.Session;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** One call of the query API: what was asked, the session that answers, and where its {@code data} goes. */
final class Call {
    private final Parameters parameters;
    private final Session session;
    private final JsonGenerator json;
    private final CancelToken token;
    private boolean isTruncated;

    Call(Parameters parameters, Session session, CancelToken token, JsonGenerator json) {
        this.parameters = parameters;
        this.session = session;
        this.json = json;
        this.token = token;
    }

    Parameters parameters() {
        return parameters;
    }

    Session session() {
        return session;
    }

    JsonGenerator json() {
        return json;
    }

    /** Starts a query, which meets those of other calls in the database's admission queue. */
    Result run(String sql, @Nullable Object... values) {
        return session.parse(sql).with(values).execute(token).get(0);
    }

    /** Notes that {@code limit} has left something out. */
    void truncate() {
        isTruncated = true;
    }

    boolean isTruncated() {
        return isTruncated;
    }
}
