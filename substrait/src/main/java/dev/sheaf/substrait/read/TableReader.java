package dev.sheaf.substrait.read;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.Binder;
import dev.sheaf.storage.Url;
import dev.sheaf.substrait.mapping.ColumnCast;
import dev.sheaf.substrait.mapping.FileLocations;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.SecondsRounding;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.ReadRel;
import io.substrait.proto.ReadRel.LocalFiles.FileOrFiles;
import io.substrait.proto.Rel;
import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a read relation. Its declared columns are found in the table by name, and cast to their declared types. */
final class TableReader {
    private final RelationReader relations;
    private final Binder binder;
    private final Rel rel;
    private final ReadRel read;
    private final List<Field> declared;

    TableReader(RelationReader relations, Rel rel) {
        this.relations = relations;
        this.binder = relations.reader().binder();
        this.rel = rel;
        this.read = rel.getRead();
        this.declared = ProtoTypes.fields(read.getBaseSchema());
    }

    /** The best-effort filter is left out: whoever writes one must filter again above. */
    DirectOutput read() {
        PlanNode node = switch (read.getReadTypeCase()) {
            case NAMED_TABLE -> named(read.getNamedTable().getNamesList());
            case VIRTUAL_TABLE -> values(read.getVirtualTable());
            case LOCAL_FILES -> files(read.getLocalFiles().getItemsList());
            case EXTENSION_TABLE -> scan(tableFunction(read.getExtensionTable().getDetail()));
            case READTYPE_NOT_SET -> throw PlanErrors.invalid("a read names no table");
            default -> throw PlanErrors.unsupported("read of an " + PlanErrors.nameOf(read.getReadTypeCase()));
        };
        DirectOutput output = DirectOutput.of(read.hasFilter() ? relations.filter(rel, node, read.getFilter()) : node);
        return read.getProjection().hasSelect() ? DirectOutput.of(output.select(masked())) : output;
    }

    private List<Integer> masked() {
        var items = read.getProjection().getSelect().getStructItemsList();
        if (items.stream().anyMatch(Expression.MaskExpression.StructItem::hasChild)) {
            throw PlanErrors.unsupported("projection into a nested column");
        }
        return items.stream()
                .map(Expression.MaskExpression.StructItem::getField)
                .toList();
    }

    /** {@code sales.orders} is the table of that whole name, or that of the schema {@code sales}. Without such a schema, it is {@code orders}. */
    private PlanNode named(List<String> parts) {
        if (parts.isEmpty() || parts.getLast().isEmpty()) {
            throw PlanErrors.invalid("a named_table has no name");
        }
        String whole = String.join(".", parts);
        Catalog catalog = binder.catalog();
        QualifiedName name = catalog.resolve(whole, catalog.searchPath());
        if (parts.size() > 1 && !catalog.contains(name)) {
            String schema = parts.get(parts.size() - 2);
            name = catalog.schemaNames(QualifiedName.CATALOG).stream().anyMatch(schema::equalsIgnoreCase)
                    ? new QualifiedName(schema, parts.getLast())
                    : catalog.resolve(parts.getLast(), catalog.searchPath());
        }
        Plan table = binder.table(name);
        return conform(
                name.toString(),
                relations.reader().subtrees().adopt(table),
                table.roots().getFirst().names());
    }

    private PlanNode scan(Table table) {
        List<Column> columns = table.fields().stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
        var scan = new PlanNode.Scan(
                table, IntStream.range(0, columns.size()).boxed().toList(), columns);
        return conform(table.name(), scan, columns.stream().map(Column::name).toList());
    }

    private PlanNode conform(String table, PlanNode node, List<String> names) {
        if (!read.hasBaseSchema()) {
            throw PlanErrors.invalid("the read of " + table + " has no base_schema");
        }
        List<Column> columns = node.columns();
        var projection = new Projection();
        for (int i = 0; i < declared.size(); i++) {
            Field field = declared.get(i);
            int position = position(table, names, field.name());
            projection.add(
                    field.name(),
                    asDeclared(i, columns.get(position).ref(), new ColumnCast(table, field.name())::apply));
        }
        return projection.over(node);
    }

    private static int position(String table, List<String> names, String wanted) {
        List<String> exact = names.stream().filter(wanted::equals).toList();
        List<String> found = exact.isEmpty()
                ? names.stream().filter(wanted::equalsIgnoreCase).toList()
                : exact;
        if (found.size() == 1) {
            return names.indexOf(found.getFirst());
        }
        throw new SheafException(
                ErrorKind.NAME,
                found.isEmpty()
                        ? "Unknown column " + wanted + " in the table " + table + Suggestions.hint(wanted, names)
                        : "The column " + wanted + " is ambiguous in the table " + table + ", which has " + found);
    }

    @SuppressWarnings("deprecation") // Older producers write rows of literals.
    private PlanNode values(ReadRel.VirtualTable table) {
        ExpressionReader expressions = relations.over(new InputRow(rel, List.of()));
        List<List<Expr>> rows = Stream.concat(
                        table.getValuesList().stream()
                                .map(row -> row.getFieldsList().stream()
                                        .map(expressions::literal)
                                        .toList()),
                        table.getExpressionsList().stream().map(row -> expressions.read(row.getFieldsList())))
                .map(this::asDeclared)
                .toList();
        return rows.isEmpty()
                ? new PlanNode.Values(
                        declared.stream()
                                .map(field -> Column.fresh(field.name(), field.type()))
                                .toList(),
                        rows)
                : Relations.values(declared.stream().map(Field::name).toList(), rows);
    }

    private List<Expr> asDeclared(List<Expr> row) {
        if (row.size() != declared.size()) {
            throw PlanErrors.invalid(
                    "a virtual_table of " + declared.size() + " columns has a row of " + row.size() + " values");
        }
        return IntStream.range(0, row.size())
                .mapToObj(i -> asDeclared(i, row.get(i), Conversions::cast))
                .toList();
    }

    private Expr asDeclared(int field, Expr value, BiFunction<Expr, DataType, Expr> cast) {
        return SecondsRounding.convert(
                value,
                read.getBaseSchema().getStruct().getTypes(field),
                each -> cast.apply(each, declared.get(field).type()));
    }

    private PlanNode files(List<FileOrFiles> items) {
        if (items.isEmpty()) {
            throw PlanErrors.invalid("local_files has no items");
        }
        return Relations.unionAll(items.stream().map(item -> scan(open(item))).toList());
    }

    private Table open(FileOrFiles item) {
        String location = FileLocations.read(item);
        // Opened first, since the size of a file that the session may not read must not show in the error.
        Table table = open(item, location);
        if (item.getStart() != 0
                || (item.getLength() != 0 && (Url.isUrl(location) || item.getLength() < new File(location).length()))) {
            throw PlanErrors.unsupported("read of a byte range of " + location);
        }
        return table;
    }

    private Table open(FileOrFiles item, String location) {
        return switch (item.getFileFormatCase()) {
            case PARQUET, ARROW, ORC ->
                call("read_" + PlanErrors.nameOf(item.getFileFormatCase()), List.of(Scalar.ofText(location)), Map.of());
            case FILEFORMAT_NOT_SET -> binder.catalog().open(location);
            case EXTENSION -> {
                if (!item.getExtension().equals(FileLocations.FORMAT_BY_NAME)) {
                    throw PlanErrors.unsupported(
                            "file format " + item.getExtension().getTypeUrl());
                }
                yield binder.catalog().open(location);
            }
            default -> throw PlanErrors.unsupported("file format " + PlanErrors.nameOf(item.getFileFormatCase()));
        };
    }

    /** A keyword among the arguments names the option whose value follows it. */
    private Table tableFunction(Any detail) {
        Expression.ScalarFunction function;
        try {
            function = detail.unpack(Expression.ScalarFunction.class);
        } catch (InvalidProtocolBufferException _) {
            throw PlanErrors.unsupported("extension_table " + detail.getTypeUrl());
        }
        var arguments = new ArrayList<Scalar>();
        var options = new LinkedHashMap<String, Scalar>();
        for (Iterator<FunctionArgument> rest = function.getArgumentsList().iterator(); rest.hasNext(); ) {
            FunctionArgument argument = rest.next();
            if (argument.hasEnum() && rest.hasNext()) {
                options.put(argument.getEnum().toLowerCase(Locale.ROOT), constant(rest.next()));
            } else {
                arguments.add(constant(argument));
            }
        }
        return call(
                relations
                        .reader()
                        .plan()
                        .function(function.getFunctionReference())
                        .name(),
                arguments,
                options);
    }

    private Scalar constant(FunctionArgument argument) {
        Expr value = relations.over(new InputRow(rel, List.of())).read(argument.getValue());
        if (!Conversions.isConstant(value)) {
            throw PlanErrors.invalid("the arguments of a table function must be constants");
        }
        return Conversions.evaluate(value);
    }

    private Table call(String name, List<Scalar> arguments, Map<String, Scalar> options) {
        return binder.catalog()
                .tableFunction(name)
                .orElseThrow(() -> PlanErrors.unsupported("table function " + name))
                .apply(arguments, options);
    }
}
