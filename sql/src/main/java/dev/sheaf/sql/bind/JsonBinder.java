package dev.sheaf.sql.bind;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;

import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Binds the JSON functions that are shorthands: for a cast, for an aggregate's list, or for UNNEST. */
final class JsonBinder {
    private final Binding binding;
    private static final Set<String> TRANSFORMS =
            Set.of("json_transform", "from_json", "json_transform_strict", "from_json_strict");

    private static final Set<String> ARRAY_AGGREGATES = Set.of("json_group_array", "json_agg");
    private static final Set<String> OBJECT_AGGREGATES = Set.of("json_group_object", "json_object_agg");
    private static final String STRUCTURE_AGGREGATE = "json_group_structure";

    private final Calls calls;

    JsonBinder(Scope scope) {
        this.binding = scope.binding();
        this.calls = scope.binding().calls();
    }

    static boolean isTransform(String name) {
        return TRANSFORMS.contains(name);
    }

    static boolean isAggregate(String name) {
        return ARRAY_AGGREGATES.contains(name) || OBJECT_AGGREGATES.contains(name) || name.equals(STRUCTURE_AGGREGATE);
    }

    static boolean isTable(String name) {
        return name.equals("json_each") || name.equals("json_tree");
    }

    /** A cast to the type that a structure such as <code>{"tags": ["VARCHAR"]}</code> describes. */
    Expr transform(String name, List<Expr> arguments) {
        if (arguments.size() != 2 || !arguments.stream().allMatch(JsonBinder::mayBeJson)) {
            throw Errors.invalid(
                    name + " takes JSON and its structure, as in " + name + "(j, '{\"id\": \"INTEGER\"}')");
        }
        Expr written = arguments.getLast();
        Scalar structure = Conversions.isConstant(written) ? Conversions.evaluate(written) : null;
        if (structure == null || structure.isNull()) {
            throw Errors.invalid("The structure of " + name + " must be a constant, since it decides the type");
        }
        byte[] text = structure.bytes();
        DataType type =
                type(new JsonDocument(MemoryReservation.unbudgeted()).read(text, 0, text.length), JsonDocument.ROOT);
        Expr json = name.endsWith("_strict")
                ? calls.scalar("json_project", arguments)
                : Conversions.cast(arguments.getFirst(), DataType.JSON);
        if (type.equals(DataType.VARCHAR)) {
            return calls.scalar("->>", json, Literals.text("$"));
        }
        return name.endsWith("_strict") ? Conversions.cast(json, type) : Conversions.tryCast(json, type);
    }

    private static boolean mayBeJson(Expr value) {
        return value.type().isText() || value.type().equals(DataType.NULL);
    }

    private DataType type(JsonDocument structure, int node) {
        if (structure.isString(node)) {
            return switch (structure.string(node).toUpperCase(Locale.ROOT)) {
                case "NULL" -> DataType.NULL;
                // This is what json_structure calls every whole number without a sign.
                case "UBIGINT" -> DataType.decimal(Long.toUnsignedString(-1).length(), 0);
                default -> Types.of(Parsing.type(structure.string(node)), binding);
            };
        }
        if (structure.isArray(node) && structure.size(node) == 1) {
            return DataType.list(type(structure, structure.first(node)));
        }
        if (!structure.isObject(node)) {
            throw Errors.invalid(
                    "A JSON structure holds the names of types, objects, and arrays of one element, but not "
                            + structure.excerpt(node));
        }
        var fields = new ArrayList<Field>();
        for (int field = structure.first(node); field != ABSENT; field = structure.next(node, field)) {
            fields.add(new Field(structure.key(field), type(structure, field)));
        }
        return DataType.struct(fields);
    }

    /** What the aggregate collects from each row, in a list. */
    Expr collected(String name, List<Expr> arguments) {
        boolean takesPairs = OBJECT_AGGREGATES.contains(name);
        if (arguments.size() != (takesPairs ? 2 : 1)) {
            throw Errors.invalid(name + " takes " + (takesPairs ? "a key and a value" : "one argument"));
        }
        if (takesPairs) {
            // Both are spelled here, where a TIMESTAMPTZ gets the session's zone.
            return new NestedValues(calls)
                    .struct(
                            List.of("key", "value"),
                            List.of(
                                    Conversions.cast(arguments.getFirst(), DataType.VARCHAR),
                                    calls.scalar("to_json", arguments.getLast())));
        }
        return name.equals(STRUCTURE_AGGREGATE) ? calls.scalar("json", arguments) : arguments.getFirst();
    }

    /** The aggregate's result, from that list. */
    Expr fromCollected(String name, Expr list) {
        Expr json = calls.scalar(OBJECT_AGGREGATES.contains(name) ? "json_object_of" : "to_json", list);
        return name.equals(STRUCTURE_AGGREGATE)
                ? calls.scalar("->", calls.scalar("json_structure", json), Exprs.bigint(0))
                : json;
    }

    /** {@code json_each} or {@code json_tree} in FROM. */
    FromItem table(String name, List<Expr> arguments, FunctionTableContext syntax) {
        if (arguments.isEmpty()
                || arguments.size() > 2
                || !arguments.stream().allMatch(JsonBinder::mayBeJson)
                || syntax.tableArgument().stream().anyMatch(argument -> argument.identifier() != null)) {
            throw Errors.invalid(name + " takes JSON and perhaps a path, and nothing else");
        }
        PlanNode.Unnest rows = Unnests.over(Projections.ONE_ROW, List.of(calls.scalar(name + "_list", arguments)));
        Expr row = rows.columns().getFirst().ref();
        var projection = new Projection();
        for (Field field : row.type().children()) {
            projection.add(field.name(), new NestedValues(calls).field(row, field.name()));
        }
        if (syntax.ORDINALITY() != null) {
            projection.add("ordinality", rows.columns().get(1).ref());
        }
        PlanNode node = projection.over(rows);
        return new FromItem(
                node,
                Namespace.of(name, node.columns().stream().map(Column::name).toList(), node.columns()));
    }
}
