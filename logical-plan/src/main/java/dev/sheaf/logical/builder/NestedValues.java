package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.scalar.nested.StructFunctions;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds lists, structs and maps, and reaches into them. A value made only of literals is a literal. */
public final class NestedValues {
    private final Calls calls;

    public NestedValues(Calls calls) {
        this.calls = calls;
    }

    public Expr list(List<Expr> elements) {
        return folded(calls.scalar("list_value", Conversions.unify(elements, "the elements of a list")));
    }

    public Expr struct(List<String> names, List<Expr> values) {
        var arguments = new ArrayList<Expr>();
        for (int i = 0; i < names.size(); i++) {
            arguments.add(text(names.get(i)));
            arguments.add(values.get(i));
        }
        return folded(calls.scalar("named_struct", arguments));
    }

    public Expr map(List<Expr> keys, List<Expr> values) {
        return calls.scalar("map", list(keys), list(values));
    }

    /** {@code value.name}: a struct's field, or the value of a key in a map or in JSON. */
    public Expr field(Expr value, String name) {
        if (value.type().kind() == TypeKind.JSON) {
            return subscript(value, text("$" + new JsonPath.Key(name)));
        }
        if (value.type().kind() != TypeKind.STRUCT && value.type().kind() != TypeKind.MAP) {
            throw new SheafException(
                    ErrorKind.INVALID, "Cannot take the field \"" + name + "\" of a value of type " + value.type());
        }
        return subscript(value, text(name));
    }

    /** {@code value[key]}. */
    public Expr subscript(Expr value, Expr key) {
        DataType type = value.type();
        return switch (type.kind()) {
            case JSON -> calls.scalar("json_extract", value, key);
            case LIST, NULL, VARCHAR -> calls.scalar("list_extract", value, key);
            case MAP -> calls.scalar("map_extract_value", value, key);
            case STRUCT -> {
                // One spelling of the name, so that GROUP BY s.A matches s.a.
                var call = (Expr.Call)
                        calls.scalar(key.type().isInteger() ? "struct_extract_at" : "struct_extract", value, key);
                String name = type.children()
                        .get(StructFunctions.fieldOf(call.site()))
                        .name();
                yield calls.scalar("struct_extract", value, text(name));
            }
            default ->
                throw new SheafException(
                        ErrorKind.INVALID, "Only a list, a struct, a map or text takes a subscript, not " + type);
        };
    }

    /** {@code value comparison ANY (list)}. Text such as {@code '{1,2}'} is read as a list of the value's type. */
    public Expr any(Expr value, Comparison comparison, Expr list) {
        boolean isText = list instanceof Expr.Literal && list.type().equals(DataType.VARCHAR);
        Expr elements = isText ? Conversions.cast(list, DataType.list(value.type())) : list;
        return calls.scalar(comparison.symbol() + " any", value, elements);
    }

    /**
     * What to unnest once more, so that {@code depth} levels of the value are unnested: first its lists, and then its structs.
     * A list within a struct stays whole.
     */
    public Expr unnestAllButLast(Expr value, long depth) {
        DataType type = value.type();
        if (depth > 1 && type.kind() == TypeKind.STRUCT) {
            var leaves = new LinkedHashMap<String, Expr>();
            addLeaves(value, depth, leaves);
            return struct(List.copyOf(leaves.keySet()), List.copyOf(leaves.values()));
        }
        boolean goesOn = depth > 1
                && type.kind() == TypeKind.LIST
                && (type.element().kind() == TypeKind.LIST || type.element().kind() == TypeKind.STRUCT);
        return goesOn ? unnestAllButLast(Unnests.of(value), depth - 1) : value;
    }

    /** A name that is taken gets a number. */
    private void addLeaves(Expr struct, long depth, Map<String, Expr> leaves) {
        for (Field child : struct.type().children()) {
            Expr value = field(struct, child.name());
            if (depth > 1 && value.type().kind() == TypeKind.STRUCT) {
                addLeaves(value, depth - 1, leaves);
                continue;
            }
            String name = child.name();
            for (int number = 1; leaves.containsKey(name); number++) {
                name = child.name() + "_" + number;
            }
            leaves.put(name, value);
        }
    }

    private static Expr text(String text) {
        return new Expr.Literal(Scalar.ofText(text));
    }

    private static Expr folded(Expr call) {
        return Exprs.children(call).stream().allMatch(Expr.Literal.class::isInstance)
                ? new Expr.Literal(Conversions.evaluate(call))
                : call;
    }
}
