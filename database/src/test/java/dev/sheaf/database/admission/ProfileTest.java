package dev.sheaf.database.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.function.UserOperator;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.extension.ArrowOperator;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.RewrittenPlan;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ProfileTest {
    private static Profile profile(PlanBuilder query) {
        var options = new PlannerOptions(true, true, true, true, PlannerOptions.Sharing.AUTO, Set.of(), false);
        return Profile.of(RewrittenPlan.of(query.build(), options));
    }

    @Test
    void aQueryWithAnOperatorOfTheApplicationsRunsByItself() {
        try (var session = new ClientContext()) {
            session.execute("CREATE TABLE big AS SELECT i % 10 AS k FROM range(1000000) r(i)", new Cancellation())
                    .forEach(Outcome::close);
            PlanBuilder groups =
                    PlanBuilder.of(session.bind(Query.parse("SELECT k, sum(k) FROM big GROUP BY k")::bind));
            assertThat(profile(groups)).isNotNull();
            assertThat(profile(UserOperator.over(groups, "pass", new ArrowOperator.Factory() {
                        @Override
                        public Schema schema(Schema input) {
                            return input;
                        }

                        @Override
                        public ArrowOperator open(ArrowOperator.Context context) {
                            return context::emit;
                        }
                    })))
                    .isNull();
        }
    }
}
