package dev.sheaf.substrait;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pieces of plans in JSON, with single quotes for double ones. Tests write plans with these, not with the exporter. */
final class Json {
    static final String I32 = "{'i32':{}}";

    /** The table {@code t(k, v)}. */
    static final String T = read("t", "'k','v'", I32 + "," + I32);

    private Json() {}

    /** Function {@code i} has the anchor {@code i}. */
    static String plan(List<String> functions, String... relations) {
        String declarations = IntStream.range(0, functions.size())
                .mapToObj(i -> "{'extensionFunction':{'functionAnchor':%d,'name':'%s'}}".formatted(i, functions.get(i)))
                .collect(Collectors.joining(","));
        return "{'extensions':[%s],'relations':[%s]}"
                .formatted(declarations, String.join(",", relations))
                .replace('\'', '"');
    }

    static String plan(String... relations) {
        return plan(List.of("equal:any_any"), relations);
    }

    static String root(String rel) {
        return "{'root':{'input':%s}}".formatted(rel);
    }

    static String subtree(String rel) {
        return "{'rel':%s}".formatted(rel);
    }

    static String read(String table, String names, String types) {
        return "{'read':{'baseSchema':{'names':[%s],'struct':{'types':[%s]}},'namedTable':{'names':['%s']}}}"
                .formatted(names, types, table);
    }

    static String anchored(int anchor, String rel) {
        return rel.replaceFirst(":\\{", ":{'common':{'relAnchor':%d},".formatted(anchor));
    }

    static String reference(int ordinal) {
        return "{'reference':{'subtreeOrdinal':%d}}".formatted(ordinal);
    }

    static String filter(String input, String condition) {
        return "{'filter':{'input':%s,'condition':%s}}".formatted(input, condition);
    }

    static String project(String input, String... expressions) {
        return "{'project':{'input':%s,'expressions':[%s]}}".formatted(input, String.join(",", expressions));
    }

    static String join(String kind, String type, String left, String right, String condition) {
        return "{'%s':{'type':'JOIN_TYPE_%s','left':%s,'right':%s,'expression':%s}}"
                .formatted(kind, type, left, right, condition);
    }

    static String field(int position) {
        return "{'selection':{'directReference':{'structField':{'field':%d}},'rootReference':{}}}".formatted(position);
    }

    /** {@code kind} is {@code stepsOut} or {@code relReference}. */
    static String outer(String kind, int number, int position) {
        return field(position).replace("'rootReference':{}", "'outerReference':{'%s':%d}".formatted(kind, number));
    }

    static String literal(String kind, Object value) {
        return "{'literal':{'%s':%s}}".formatted(kind, value);
    }

    /** An argument that is not an object is a keyword. */
    static String invocation(int function, String... arguments) {
        return Stream.of(arguments)
                .map(each -> each.startsWith("{") ? "{'value':" + each + "}" : "{'enum':'" + each + "'}")
                .collect(Collectors.joining(",", "'functionReference':" + function + ",'arguments':[", "]"));
    }

    static String call(int function, String... arguments) {
        return "{'scalarFunction':{%s}}".formatted(invocation(function, arguments));
    }

    static String exists(String rel) {
        return "{'subquery':{'setPredicate':{'predicateOp':'PREDICATE_OP_EXISTS','tuples':%s}}}".formatted(rel);
    }
}
