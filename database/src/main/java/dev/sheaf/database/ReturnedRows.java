package dev.sheaf.database;

import dev.sheaf.database.result.BufferedStream;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.statement.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a change returns. It waits in memory until the change has succeeded, and is dropped if that fails or runs again. */
final class ReturnedRows implements AutoCloseable {
    private final QueryRunner runner;
    private List<Field> fields = List.of();
    private @Nullable BufferedStream rows;
    private @Nullable Outcome report;

    ReturnedRows(QueryRunner runner) {
        this.runner = runner;
    }

    /** Starts anew, and gives what takes the rows. */
    Consumer<Batch> collect(Statement.ChangeRows change) {
        close();
        fields = change.returnedFields();
        if (fields.isEmpty()) {
            return _ -> {};
        }
        List<DataType> types = fields.stream().map(Field::type).toList();
        var buffer = new BufferedStream(runner.budget().reservation("The rows of RETURNING"));
        rows = buffer;
        return batch -> buffer.add(batch, types);
    }

    /** Makes {@code plan}, which holds no memory, the outcome. */
    void report(Outcome plan) {
        report = plan;
    }

    /** The outcome of a statement that has changed {@code count} rows. It takes over those that were collected. */
    Outcome outcome(long count) {
        BufferedStream collected = rows;
        if (collected == null) {
            return report == null ? new UpdateCount(count) : report;
        }
        QueryOutput output = runner.track(
                new QueryOutput(fields, collected, runner.setting(Setting.TIME_ZONE), OptionalLong.of(count)));
        rows = null;
        return output;
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }
}
