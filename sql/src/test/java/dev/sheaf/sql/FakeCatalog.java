package dev.sheaf.sql;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Tables without rows, and the views that a test defines. */
final class FakeCatalog implements Catalog {
    static final Instant NOW = Instant.parse("2025-03-04T05:06:07.123456Z");

    record FakeTable(String name, List<Field> fields) implements Table {
        @Override
        public double rowCount() {
            return 0;
        }

        @Override
        public ColumnStatistics statistics(int field) {
            return ColumnStatistics.UNKNOWN;
        }
    }

    private final Map<QualifiedName, Relation> relations = new TreeMap<>();

    FakeCatalog() {
        define("CREATE TABLE emp (id INT, name TEXT, dept_id INT, salary DECIMAL(10,2), hired DATE, remote BOOLEAN)");
        define("CREATE TABLE dept (id BIGINT, name TEXT, city TEXT)");
    }

    Statement bind(String sql) {
        return new Binder(this, FunctionRegistry.builtIn(), NOW)
                .bind(SqlScript.parse(sql).getFirst());
    }

    Plan plan(String sql) {
        return ((Statement.Query) bind(sql)).plan();
    }

    Plan.Root root(String sql) {
        return plan(sql).roots().getFirst();
    }

    /** The bound form of an expression over {@code emp}. */
    Expr expression(String sql) {
        var project = (PlanNode.Project) root("SELECT " + sql + " FROM emp").node();
        return project.assignments().getFirst().value();
    }

    void define(String sql) {
        switch (bind(sql)) {
            case Statement.CreateView view -> relations.put(view.target(), view.view());
            case Statement.CreateTable table -> {
                List<Field> fields = table.definition().columns().stream()
                        .map(ColumnDefinition::field)
                        .toList();
                relations.put(
                        table.target(),
                        new Relation.Stored(new FakeTable(table.target().name(), fields)));
            }
            default -> throw new IllegalArgumentException(sql);
        }
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return Optional.ofNullable(relations.get(name));
    }

    @Override
    public List<String> relationNames(String schema) {
        return relations.keySet().stream()
                .filter(name -> name.schema().equals(schema))
                .map(QualifiedName::name)
                .toList();
    }

    @Override
    public boolean contains(QualifiedName name) {
        return relations.containsKey(name);
    }

    @Override
    public List<String> schemaNames(String catalog) {
        return List.of(QualifiedName.MAIN, QualifiedName.TEMP);
    }

    @Override
    public String currentSchema() {
        return QualifiedName.MAIN;
    }

    /** {@code echo} names its table after its arguments. */
    @Override
    public Optional<TableFunction> tableFunction(String name) {
        TableFunction echo = (arguments, options) -> open(arguments + " " + options);
        return name.equals("echo") ? Optional.of(echo) : Optional.empty();
    }

    @Override
    public List<String> tableFunctionNames() {
        return List.of("echo");
    }

    @Override
    public Table open(String location, Map<String, String> options, List<Field> target) {
        return open(location);
    }

    @Override
    public Table open(String location) {
        return new FakeTable(location, List.of(new Field("x", DataType.BIGINT), new Field("X", DataType.VARCHAR)));
    }
}
