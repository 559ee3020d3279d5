package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortSpillTest extends SpillFixture {
    @BeforeEach
    void createTable() {
        session.set("threads", "2");
        createRows("t", 50_000, 20_011);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text DESC", "wide NULLS FIRST", "list", "struct DESC", "fraction", "k % 2, span DESC"})
    void keysOfEveryLayout(String keys) {
        assertSpillsToSameOrder("SortExec", "SELECT i, text FROM t ORDER BY " + keys + ", i");
    }

    @Test
    void tiesKeepTheOrderOfTheInputOnOneThread() {
        session.set("threads", "1");
        assertSpillsToSameOrder("SortExec", "SELECT i, wide, list FROM t ORDER BY k % 3 DESC");
    }

    /** There is memory for both workers to merge key ranges, of which those of the second key are very uneven. */
    @ParameterizedTest
    @ValueSource(
            strings = {"CAST(i * 7919 % 300007 AS VARCHAR) DESC", "nullif(greatest(i * 7919 % 1000, 700), 999), i"})
    void severalWorkersMerge(String keys) {
        String query = "SELECT i FROM range(300000) AS s(i) ORDER BY " + keys;
        List<String> expected = texts(session.sql(query).execute());
        session.set("memory_limit", "8MB");
        assertThat(texts(session.sql(query).execute()).equals(expected)).isTrue();
        assertThat(session.explainAll(query, ExplainMode.ANALYZE)).contains("bytes_spilled=");
    }

    @Test
    void moreRunsThanOneMergeCanRead() {
        session.set("threads", "1");
        assertSpillsToSameOrder("SortExec", """
                SELECT i FROM range(1200000) AS s(i) ORDER BY i * 7919 % 1000 OFFSET 1190000""");
    }

    @ParameterizedTest
    @ValueSource(ints = {15_000, 45_000})
    void aTopKTooLargeToKeep(int count) {
        assertSpillsToSameOrder("TopKExec", "SELECT i, text, list FROM t ORDER BY text, i DESC LIMIT " + count);
    }

    @Test
    void closingTheResultEarlyFreesTheRuns() {
        session.set("memory_limit", TINY);
        try (Result result =
                session.sql("SELECT i FROM range(400000) AS s(i) ORDER BY -i").execute()) {
            assertThat(result.rows().iterator().next().getLong(0)).isEqualTo(399_999);
        }
    }
}
