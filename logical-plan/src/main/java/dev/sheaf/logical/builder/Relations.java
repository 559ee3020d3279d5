package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Nodes whose inputs or rows must agree in type, column by column. */
public final class Relations {
    private Relations() {}

    /** The input of a query without FROM. */
    public static PlanNode singleRow() {
        return new PlanNode.Values(List.of(), List.of(List.of()));
    }

    /** One or more rows, each with a value for every name. */
    public static PlanNode values(List<String> names, List<List<Expr>> rows) {
        List<DataType> types = commonTypes(rows, "VALUES");
        List<Column> columns = IntStream.range(0, types.size())
                .mapToObj(i -> Column.fresh(names.get(i), types.get(i)))
                .toList();
        List<List<Expr>> typed =
                rows.stream().map(row -> Conversions.cast(row, types)).toList();
        if (typed.stream().flatMap(List::stream).noneMatch(Subqueries::occurIn)) {
            return new PlanNode.Values(columns, typed);
        }
        // A subquery is joined to the input of the node that holds it, and Values has no input.
        return unionAll(typed.stream().map(row -> projectRow(names, row)).toList());
    }

    private static PlanNode projectRow(List<String> names, List<Expr> row) {
        var projection = new Projection();
        for (int i = 0; i < row.size(); i++) {
            projection.add(names.get(i), row.get(i));
        }
        return projection.over(singleRow());
    }

    /** The columns of a table, a view or a file need names that differ in more than case. */
    public static List<String> requireDistinct(List<String> columnNames) {
        var seen = new HashSet<String>();
        for (String name : columnNames) {
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new SheafException(ErrorKind.NAME, "Duplicate column name \"" + name + "\"");
            }
        }
        return columnNames;
    }

    public static PlanNode distinct(PlanNode input) {
        return new PlanNode.Aggregate(input, input.columns(), List.of());
    }

    public static PlanNode unionAll(List<PlanNode> inputs) {
        if (inputs.size() == 1) {
            return inputs.getFirst();
        }
        List<PlanNode> aligned = align(inputs, "UNION");
        return new PlanNode.Union(
                aligned, aligned.getFirst().columns().stream().map(Column::copy).toList());
    }

    /** The query's columns of these names, in any case, and NULL for a name that it lacks. Its literals stay such, and so coerce. */
    public static PlanNode byName(Plan.Root query, List<String> names) {
        var values = new TreeMap<String, Expr>(String.CASE_INSENSITIVE_ORDER);
        List<Expr> columns = columnValues(query.node());
        for (int i = 0; i < columns.size(); i++) {
            values.put(query.names().get(i), columns.get(i));
        }
        var projection = new Projection();
        names.forEach(name -> projection.add(name, values.getOrDefault(name, Exprs.nullOf(DataType.NULL))));
        return projection.over(query.node());
    }

    /** UNION ALL, as one node however many inputs have been appended. */
    static PlanNode appendToUnion(PlanNode first, PlanNode last) {
        List<PlanNode> aligned = align(List.of(first, last), "UNION");
        var inputs = new ArrayList<>(
                aligned.getFirst() instanceof PlanNode.Union union ? union.inputs() : aligned.subList(0, 1));
        inputs.add(aligned.getLast());
        return new PlanNode.Union(
                List.copyOf(inputs),
                aligned.getFirst().columns().stream().map(Column::copy).toList());
    }

    public static PlanNode setOperation(PlanNode.SetOperation.Kind kind, boolean all, PlanNode left, PlanNode right) {
        List<PlanNode> aligned = align(List.of(left, right), kind.name());
        return new PlanNode.SetOperation(kind, all, aligned.getFirst(), aligned.getLast());
    }

    private static List<PlanNode> align(List<PlanNode> inputs, String operation) {
        List<DataType> types =
                commonTypes(inputs.stream().map(Relations::columnValues).toList(), operation);
        return inputs.stream().map(input -> Conversions.cast(input, types)).toList();
    }

    /** The node's columns, with its projected literals in their place, so that these coerce as they do elsewhere. */
    static List<Expr> columnValues(PlanNode node) {
        if (node instanceof PlanNode.Project project) {
            return project.assignments().stream()
                    .map(each -> each.value() instanceof Expr.Literal
                            ? each.value()
                            : each.column().ref())
                    .toList();
        }
        return node.columns().stream().<Expr>map(Column::ref).toList();
    }

    private static List<DataType> commonTypes(List<List<Expr>> rows, String operation) {
        int width = rows.getFirst().size();
        for (List<Expr> row : rows) {
            if (row.size() != width) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        operation + " needs the same number of columns throughout, not " + width + " and "
                                + row.size());
            }
        }
        return IntStream.range(0, width)
                .mapToObj(i -> Conversions.commonType(
                        rows.stream().map(row -> row.get(i)).toList(), "column " + (i + 1) + " of " + operation))
                .toList();
    }
}
