package dev.sheaf;

import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainBatchTest extends FrameFixture {
    @Test
    void onlyAnalyzeRunsTheQueries() {
        List<DataFrame> batch = List.of(orders.select(lit(1).divide(col("id").minus(10))), session.sql(ENDLESS));
        assertThat(session.explainAll(batch, ExplainMode.TEXT)).contains("Query 1\n", "Query 2\n");
        assertThat(session.explainAll(batch, ExplainMode.MERMAID))
                .startsWith("flowchart")
                .contains("query2");
        assertFails(ErrorKind.DATA, "Division by zero", () -> session.explainAll(batch, ExplainMode.ANALYZE));
        assertThat(session.explainAll(List.of(), ExplainMode.ANALYZE)).isEmpty();
    }

    @Test
    void aScriptRunsItsOtherStatementsAndGivesOnePlanForEachRunOfQueries() {
        String script = "FROM orders; FROM customers; CREATE TABLE few AS FROM orders LIMIT 2; FROM few";
        String[] plans = session.explainAll(script, ExplainMode.ANALYZE).split("\n\n", -1);
        assertThat(plans).hasSize(2);
        assertThat(plans[0]).contains("Query 2", "rows=6", "rows=4");
        assertThat(plans[1]).doesNotContain("Query 2").contains("rows=2");
    }
}
