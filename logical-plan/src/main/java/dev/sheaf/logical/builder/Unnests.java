package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * UNNEST among the outputs of a projection. A front end writes it as the expression that {@link #of} gives, and
 * {@link #extract} then turns those into nodes. Calls side by side run in step; one inside another runs first.
 */
public final class Unnests {
    private static final Operation MARKER = new Operation.Invoke(new Marker());

    private Unnests() {}

    /** Each element of a list. Of a struct, it stands for all the fields, which the caller must spell out. */
    public static Expr of(Expr value) {
        DataType type = value.type();
        if (type.kind() == TypeKind.STRUCT) {
            return new Expr.Call(MARKER, List.of(value), type);
        }
        Expr list = requireList(value);
        return new Expr.Call(MARKER, List.of(list), list.type().element());
    }

    /** The struct whose fields the expression stands for, or null if it is anything else. */
    public static @Nullable Expr structOf(Expr expr) {
        return expr instanceof Expr.Call call
                        && isUnnest(call)
                        && call.argument(0).type().kind() == TypeKind.STRUCT
                ? call.argument(0)
                : null;
    }

    public static boolean occurIn(Expr expr) {
        return Exprs.anyMatch(expr, Unnests::isUnnest);
    }

    /** Each row of {@code input} with the elements of its lists. */
    public static PlanNode.Unnest over(PlanNode input, List<Expr> lists) {
        List<Assignment> elements = lists.stream()
                .map(Unnests::requireList)
                .map(list -> new Assignment(Column.fresh("unnest", list.type().element()), list))
                .toList();
        return new PlanNode.Unnest(input, elements, Column.fresh("ordinality", DataType.BIGINT), false);
    }

    /** If the node is a projection that holds calls of UNNEST, the same with nodes below it in their place. */
    public static PlanNode extract(PlanNode node) {
        if (!(node instanceof PlanNode.Project project)) {
            return node;
        }
        var innermost = new LinkedHashSet<Expr>();
        for (Expr output : Nodes.expressions(project)) {
            Exprs.forEach(output, part -> {
                if (part instanceof Expr.Call call && isUnnest(call) && !occurIn(call.argument(0))) {
                    innermost.add(call.argument(0));
                }
            });
        }
        if (innermost.isEmpty()) {
            return node;
        }
        List<Expr> lists = List.copyOf(innermost);
        PlanNode.Unnest unnest = over(project.input(), lists);
        PlanNode above = new PlanNode.Project(unnest, project.assignments());
        return extract(Nodes.mapExpressions(above, output -> replace(output, lists, unnest)));
    }

    private static Expr replace(Expr expr, List<Expr> lists, PlanNode.Unnest unnest) {
        int index = expr instanceof Expr.Call call && isUnnest(call) ? lists.indexOf(call.argument(0)) : -1;
        return index >= 0
                ? unnest.elements().get(index).column().ref()
                : Exprs.mapChildren(expr, child -> replace(child, lists, unnest));
    }

    private static boolean isUnnest(Expr expr) {
        return expr instanceof Expr.Call call && call.operation().equals(MARKER);
    }

    private static Expr requireList(Expr value) {
        return switch (value.type().kind()) {
            case LIST -> value;
            case NULL -> Exprs.nullOf(DataType.list(DataType.NULL));
            default -> {
                String remedy = switch (value.type().kind()) {
                    case MAP -> "; use map_entries";
                    case STRUCT -> "; a struct can be unnested only as a whole item of the select list";
                    default -> "";
                };
                throw new SheafException(ErrorKind.INVALID, "UNNEST takes a list, not " + value.type() + remedy);
            }
        };
    }

    /** It is never looked up, and runs only if a front end has let it stand outside a projection. */
    private record Marker() implements ScalarFunction {
        @Override
        public String name() {
            return "unnest";
        }

        @Override
        public @Nullable Signature resolve(List<Argument> arguments) {
            return null;
        }

        @Override
        public Kernel kernel(CallSite call, MemoryReservation memory) {
            throw new SheafException(ErrorKind.INVALID, "UNNEST is allowed only in the select list and in FROM");
        }

        @Override
        public boolean canFail(CallSite call) {
            return true;
        }
    }
}
