package dev.sheaf.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    private final FakeCatalog catalog = new FakeCatalog();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id + dept_id * id - id                 | ((id + (dept_id * id)) - id)
            NOT remote AND remote OR remote        | ((NOT remote AND remote) OR remote)
            NOT id = 1 IS NULL                     | NOT ((id = 1) IS NULL)
            id IS NULL = remote                    | ((id IS NULL) = remote)
            remote IS DISTINCT FROM id = 1         | (remote IS DISTINCT FROM (id = 1))
            remote = id BETWEEN 1 AND 2 AND remote | ((remote = ((id >= 1) AND (id <= 2))) AND remote)
            -id::BIGINT                            | -(CAST(id AS BIGINT))
            id NOT IN (1, -2, NULL, '3')           | NOT (id IN [1, -2, NULL, 3])
            id IN (1, dept_id)                     | ((id = 1) OR (id = dept_id))
            (id, dept_id) <= (1, 2)                | ((id < 1) OR ((id = 1) AND (dept_id <= 2)))
            hired < '2024-02-29'                   | (hired < 2024-02-29)
            """)
    void precedenceAndCoercion(String sql, String bound) {
        assertThat(catalog.expression(sql)).hasToString(bound);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -2147483648                            | INTEGER       | -2147483648
            2_147_483_648                          | BIGINT        | 2147483648
            -9223372036854775808                   | BIGINT        | -9223372036854775808
            9223372036854775808                    | DECIMAL(19,0) | 9223372036854775808
            .050                                   | DECIMAL(3,3)  | 0.050
            1e3                                    | DOUBLE        | 1000.0
            E'a\\x41\\u00e9\\'''\\\\'              | VARCHAR       | 'aAé''''\\'
            x'00fF'                                | BLOB          | x'00ff'
            DOUBLE PRECISION '1.5'                 | DOUBLE        | 1.5
            TRY_CAST('x' AS DATE)                  | DATE          | NULL
            TIMESTAMP WITH TIME ZONE '2025-01-01 02:00:00+02' | TIMESTAMPTZ | 2025-01-01T00:00Z
            now()                                  | TIMESTAMPTZ   | 2025-03-04T05:06:07.123456Z
            current_date                           | DATE          | 2025-03-04
            INTERVAL '90' DAY (3)                  | INTERVAL      | '0 months 90 days 0 us'
            interval -2 years                      | INTERVAL      | '-24 months 0 days 0 us'
            INTERVAL '1.5' SECOND                  | INTERVAL      | '0 months 0 days 1500000 us'
            INTERVAL '-1-6' YEAR TO MONTH          | INTERVAL      | '-18 months 0 days 0 us'
            INTERVAL '-1 00:00:02' DAY TO SECOND   | INTERVAL      | '0 months -1 days -2000000 us'
            INTERVAL '1:02' MINUTE TO SECOND       | INTERVAL      | '0 months 0 days 62000000 us'
            INTERVAL '1:02' HOUR TO MINUTE         | INTERVAL      | '0 months 0 days 3720000000 us'
            """)
    void literals(String sql, String type, String value) {
        Expr bound = catalog.expression(sql);

        assertThat(bound).isInstanceOf(Expr.Literal.class).hasToString(value);
        assertThat(bound.type()).hasToString(type);
    }

    @Test
    void outputsAreNamedByAliasColumnOrText() {
        assertThat(catalog.root("SELECT E.ID, (name), 1 \"A \"\"b\", count(*), sum( id\n + 1 ) FROM emp e GROUP BY ALL")
                        .names())
                .containsExactly("id", "name", "A \"b", "count(*)", "sum( id + 1 )");
    }

    @Test
    void usingColumnsComeFirst() {
        assertThat(catalog.root("SELECT *, d.* FROM emp JOIN dept d USING (name, id)")
                        .names())
                .containsExactly("name", "id", "dept_id", "salary", "hired", "remote", "city", "id", "name", "city");
    }

    @Test
    void quotesChooseBetweenNamesThatDifferInCase() {
        assertThat(catalog.root("SELECT \"X\", sales.\"x\" FROM 'data/sales.v2.parquet'")
                        .fields())
                .containsExactly(new Field("X", DataType.VARCHAR), new Field("x", DataType.BIGINT));
    }

    @Test
    void repeatedOutputGetsItsOwnColumn() {
        assertThat(catalog.root("SELECT DISTINCT id, id, * FROM emp").node().columns())
                .hasSize(8)
                .doesNotHaveDuplicates();
    }

    @Test
    void repeatedSubqueryGetsItsOwnCorrelation() {
        var correlations = new ArrayList<CorrelationId>();
        Exprs.forEach(catalog.expression("nullif((SELECT id), 1) BETWEEN 1 AND 2"), part -> {
            if (part instanceof Expr.Subquery subquery) {
                correlations.add(subquery.correlation());
            }
        });

        assertThat(correlations).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void correlatedCteNamesItsBinderAtEveryDepth() {
        Plan plan = catalog.plan("""
                FROM emp e, LATERAL (
                    WITH c AS MATERIALIZED (SELECT e.id), d AS NOT MATERIALIZED (FROM c) SELECT (FROM c) FROM d)""");

        var join = (PlanNode.DependentJoin) plan.roots().getFirst().node();
        assertThat(Nodes.expressions(plan.subtrees().getFirst().node()))
                .containsExactly(new Expr.OuterRef(
                        join.correlation(), join.left().columns().getFirst()));
        assertThat(plan.subtrees())
                .extracting(Plan.Subtree::materialization)
                .containsExactly(Plan.Materialization.ALWAYS, Plan.Materialization.NEVER);
    }

    @Test
    void lateralThatReadsNothingIsAPlainJoin() {
        assertThat(catalog.root("FROM emp, LATERAL (SELECT 1)").node()).isInstanceOf(PlanNode.Join.class);
    }

    @Test
    void tableFunctionGetsEvaluatedArguments() {
        var scan = (PlanNode.Scan)
                catalog.root("FROM ECHO(1 + 1, 'a', Header = true, n => -1)").node();

        assertThat(scan.table().name()).isEqualTo("[2, 'a'] {header=true, n=-1}");
    }

    @Test
    void optionsAndSettingsAreUnquoted() {
        var copy = (Statement.CopyTo)
                catalog.bind("COPY dept (city) TO 'it''s' (FORMAT 'Parquet', Row_Group_Size 1_000, HEADER, by (a, b))");

        assertThat(copy.location()).isEqualTo("it's");
        assertThat(copy.rows().roots().getFirst().names()).containsExactly("city");
        assertThat(copy.options())
                .isEqualTo(Map.of("format", "Parquet", "row_group_size", "1000", "header", "true", "by", "a,b"));
        assertThat(catalog.bind("SET Sharing TO on")).isEqualTo(new Statement.Set("sharing", "on", false));
        assertThat(catalog.bind("SET x = 'default'")).isEqualTo(new Statement.Set("x", "default", false));
        assertThat(catalog.bind("SET x = DEFAULT")).isEqualTo(catalog.bind("RESET x"));
    }

    @Test
    void versionIsThatOfTheBuild() throws IOException {
        String version = catalog.expression("version()").toString().replaceAll(".*Sheaf ([0-9.]+).*", "$1");
        assertThat(Files.readString(Path.of("pom.xml"))).containsPattern("<version>" + version + "(-SNAPSHOT)?<");
    }

    @Test
    void externalTable() {
        assertThat(catalog.bind("CREATE EXTERNAL TABLE IF NOT EXISTS t (a INT) STORED AS PARQUET LOCATION 'd/'"))
                .isEqualTo(new Statement.CreateExternalTable(
                        new QualifiedName("main", "t"),
                        new ExternalFiles(
                                "d/", "parquet", List.of(new Field("a", DataType.INTEGER)), List.of(), Map.of()),
                        Statement.OnConflict.IGNORE));
    }
}
