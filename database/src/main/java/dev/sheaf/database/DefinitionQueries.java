package dev.sheaf.database;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.EnumLabels;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;

/** Runs the queries whose rows become part of a definition. */
record DefinitionQueries(QueryRunner runner, Cancellation cancellation) {
    /** The one value of a variable's query. */
    Scalar value(Plan query) {
        var values = new ArrayList<Scalar>();
        forEachValue(query, values::add);
        return values.getFirst();
    }

    DataType enumOf(Plan query) {
        var labels = new LinkedHashSet<String>();
        forEachValue(query, label -> {
            if (!label.isNull() && labels.add(label.asText())) {
                EnumLabels.checkCount(labels.size());
            }
        });
        return DataType.enumOf(List.copyOf(labels));
    }

    private void forEachValue(Plan query, Consumer<Scalar> consumer) {
        DataType type = query.roots().getFirst().fields().getFirst().type();
        try (QueryOutput output = runner.start(query, cancellation)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                for (int i = 0; i < batch.count(); i++) {
                    consumer.accept(batch.column(0).get(batch.rows().rows()[i], type));
                }
            }
        }
    }
}
