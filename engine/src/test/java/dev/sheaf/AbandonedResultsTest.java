package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

/** A result is reclaimed when nothing can read it any more, and not before. */
class AbandonedResultsTest extends SessionFixture {
    private static final int ROWS = 1_000_000;
    private static final String MANY = "SELECT i FROM range(" + ROWS + ") AS s(i)";

    private static void collectUntil(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            System.gc();
            Thread.sleep(50);
        }
    }

    /** Returns when a result that was abandoned after all earlier ones has been reclaimed. */
    private void collect() throws InterruptedException {
        try (Session other = Sheaf.open()) {
            other.execute(ENDLESS);
            collectUntil(() -> other.progress().isEmpty());
        }
    }

    @Test
    void begunUnbegunAndRunningOnesGiveEverythingBack() throws InterruptedException {
        session.execute("SET sharing = 'always'; SET memory_limit = '8MB'");
        session.execute(MANY).get(0).rows().iterator().next();
        session.execute(MANY + " ORDER BY i DESC", Duration.ofHours(1));
        session.execute(MANY + "; SELECT sum(i) FROM range(" + ROWS + ") AS s(i);" + ENDLESS);
        collectUntil(() -> session.progress().isEmpty());
        assertThat(database.budget().used()).isZero();
        assertThat(database.disk().used()).isZero();
    }

    @Test
    void anIteratorKeepsItsQueryAndNoOtherOfItsBatch() throws InterruptedException {
        Iterator<Row> rows = session.execute(MANY + ";" + ENDLESS).get(0).rows().iterator();
        assertThat(rows.next().getLong(0)).isZero();
        collect();
        long next = 1;
        while (rows.hasNext() && rows.next().getLong(0) == next) {
            next++;
        }
        assertThat(next).isEqualTo(ROWS);
        collectUntil(() -> session.progress().isEmpty());
    }

    @Test
    void anArrowReaderKeepsItsQuery() throws InterruptedException, IOException {
        try (ArrowReader reader = session.execute(MANY).get(0).arrow()) {
            collect();
            long rows = 0;
            while (reader.loadNextBatch()) {
                rows += reader.getVectorSchemaRoot().getRowCount();
            }
            assertThat(rows).isEqualTo(ROWS);
        }
    }

    @Test
    void theVectorsOfAnAbandonedArrowReaderStayValid() throws InterruptedException, IOException {
        BigIntVector vector = firstVector();
        collectUntil(() -> session.progress().isEmpty());
        assertThat(vector.get(7)).isEqualTo(7);
    }

    private BigIntVector firstVector() throws IOException {
        ArrowReader reader = session.execute(MANY).get(0).arrow();
        reader.loadNextBatch();
        return (BigIntVector) reader.getVectorSchemaRoot().getVector(0);
    }
}
