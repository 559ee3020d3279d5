package dev.sheaf.database;

import dev.sheaf.database.admission.PreparedPlan;
import dev.sheaf.database.admission.QueryLog;
import dev.sheaf.database.admission.QueryRecord;
import dev.sheaf.database.catalog.SystemTable;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.physical.runtime.ResultStream;
import dev.sheaf.sql.Binder;
import dev.sheaf.storage.AllowedPaths;
import java.util.List;
import java.util.stream.IntStream;

/** Sends a session's queries through its database's admission and log. */
record SessionQueries(DatabaseInstance database, long session, QueryRunner runner) {
    /** A query that cannot start gives an output that throws when it is read. */
    List<QueryOutput> start(List<Query> queries, Binder binder, Cancellation cancellation) {
        List<QueryRecord> records = queries.stream()
                .map(query -> database.log().add(session, query.text()))
                .toList();
        List<QueryOutput> outputs = database.admission()
                .expecting(() -> new Batches(runner, cancellation)
                        .start(
                                Query.boundBy(binder, queries),
                                (plan, positions) -> submit(
                                        plan,
                                        positions.stream().map(records::get).toList(),
                                        cancellation)));
        for (int i = 0; i < outputs.size(); i++) {
            SheafException failure = outputs.get(i).control().failure();
            if (failure != null) {
                records.get(i).fail(failure);
            }
        }
        return outputs;
    }

    private List<QueryOutput> submit(Plan plan, List<QueryRecord> records, Cancellation cancellation) {
        cancellation.check();
        PreparedPlan prepared = database.plans().plan(plan, runner.options(), runner.rights());
        List<ResultStream> results =
                database.admission().submit(session, prepared, records, database.hasSeveralSessions());
        return IntStream.range(0, results.size())
                .mapToObj(
                        i -> runner.track(plan.roots().get(i), results.get(i), cancellation, records.get(i)::progress))
                .toList();
    }

    /** Texts and errors can quote data, so a session that is kept from some files sees only its own queries. */
    TableFunction logFunction() {
        return SystemTable.function(QueryLog.FUNCTION, () -> {
            boolean seesAll = runner.setting(Setting.ALLOWED_PATHS).covers(AllowedPaths.ANYWHERE);
            return database.log().table(other -> seesAll || other == session);
        });
    }
}
