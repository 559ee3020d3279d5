package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

class MetaDataTest extends ConnectionFixture {
    @Test
    void aBrokenViewHidesNoOtherColumns() throws SQLException {
        statement.execute("""
                CREATE TABLE gone (i INT); CREATE VIEW broken AS FROM gone; DROP TABLE gone;
                CREATE TABLE t (id INT NOT NULL, price DECIMAL(9,2))""");
        DatabaseMetaData metaData = connection.getMetaData();
        assertThat(texts(metaData.getColumns(null, "%", "%", null), "COLUMN_NAME", "COLUMN_SIZE", "IS_NULLABLE"))
                .containsExactly("id 10 NO", "price 9 YES");
        assertThat(metaData.getTables(null, "other", "%", null).next()).isFalse();
    }

    @Test
    void tellsTablesOfOneNameApartByTheirSchemas() throws SQLException {
        statement.execute("""
                CREATE SCHEMA a_b; CREATE SCHEMA axb; CREATE TEMP TABLE t (here INT);
                CREATE TABLE a_b.t (id INT PRIMARY KEY); CREATE TABLE axb.t ("a ""key""\" TEXT PRIMARY KEY)""");
        DatabaseMetaData metaData = connection.getMetaData();
        assertThat(texts(metaData.getCatalogs(), "TABLE_CAT")).containsExactly(connection.getCatalog());
        assertThat(texts(metaData.getSchemas(), "TABLE_SCHEM"))
                .containsExactly("a_b", "axb", "information_schema", "main", "temp");
        assertThat(texts(metaData.getTables("sheaf", null, "t", null), "TABLE_SCHEM", "TABLE_TYPE"))
                .containsExactly("temp LOCAL TEMPORARY", "a_b TABLE", "axb TABLE");
        assertThat(texts(metaData.getColumns(null, "a_b", "t", null), "COLUMN_NAME"))
                .containsExactly("id", "a \"key\"");
        assertThat(texts(metaData.getPrimaryKeys(null, "a_b", "t"), "COLUMN_NAME", "PK_NAME"))
                .containsExactly("id t_pkey");
        assertThat(metaData.getTables("other", null, null, null).next()).isFalse();
    }

    @Test
    void listsKeysAndIndexes() throws SQLException {
        statement.execute(
                "CREATE TABLE t (a INT, b INT, c INT UNIQUE, PRIMARY KEY (b, a)); CREATE INDEX by_a ON t (a)");
        DatabaseMetaData metaData = connection.getMetaData();
        assertThat(texts(metaData.getPrimaryKeys(null, null, "T"), "COLUMN_NAME", "KEY_SEQ"))
                .containsExactly("a 2", "b 1");
        assertThat(texts(metaData.getBestRowIdentifier(null, null, "t", 0, false), "COLUMN_NAME"))
                .containsExactly("a", "b");
        assertThat(texts(
                        metaData.getIndexInfo(null, null, "t", false, false),
                        "INDEX_NAME",
                        "COLUMN_NAME",
                        "NON_UNIQUE"))
                .containsExactly("t_c_key c false", "t_pkey b false", "t_pkey a false", "by_a a true");
    }

    @Test
    void listsTypesInTheOrderOfTheirCodes() throws SQLException {
        assertThat(texts(connection.getMetaData().getTypeInfo(), "DATA_TYPE", "TYPE_NAME", "PRECISION"))
                .containsSubsequence("-5 BIGINT 19", "3 DECIMAL 38", "93 TIMESTAMP 26", "93 TIMESTAMP_NS 29");
    }

    @Test
    void listsFunctionsButNoOperators() throws SQLException {
        assertThat(texts(connection.getMetaData().getFunctions(null, null, null), "FUNCTION_NAME", "FUNCTION_TYPE"))
                .containsSubsequence("abs 1", "generate_series 2", "sum 1")
                .doesNotContain("+ 1");
    }

    @Test
    void whatSheafLacksIsAnEmptyListingWithItsColumns() throws SQLException {
        ResultSet keys = connection.getMetaData().getImportedKeys(null, null, "t");
        assertThat(keys.findColumn("DEFERRABILITY")).isEqualTo(14);
        assertThat(keys.next()).isFalse();
    }

    @Test
    void sqlLineConnectsBrowsesAndQueries(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("script.sql"), """
                !connect jdbc:sheaf: "" ""
                CREATE TABLE price (item VARCHAR NOT NULL, amount DECIMAL(9,2));
                INSERT INTO price VALUES ('tea', 2.50), ('jam', 4.25);
                !tables
                !columns price
                !typeinfo
                !primarykeys price
                !indexes price
                !dbinfo
                SELECT sum(amount) AS total FROM price;
                """);
        var output = new ByteArrayOutputStream();
        var client = new SqlLine();
        client.setOutputStream(output);
        client.setErrorStream(output);
        String[] arguments = {"--outputformat=csv", "--historyFile=" + folder.resolve("history"), "--run=" + script};

        SqlLine.Status status = client.begin(arguments, InputStream.nullInputStream(), false);

        assertThat(output.toString(UTF_8))
                .contains("'price','TABLE'", "'price','amount','3','DECIMAL','9'", "'TIMESTAMPTZ'", "'6.75'")
                .doesNotContain("Error", "Exception");
        assertThat(status).isEqualTo(SqlLine.Status.OK);
    }
}
