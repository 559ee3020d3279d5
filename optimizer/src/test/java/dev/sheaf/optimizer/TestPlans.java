package dev.sheaf.optimizer;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanPrinter;
import dev.sheaf.logical.plan.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shorthand for the small plans that rules are tested on. */
public final class TestPlans {
    /** Volatile, and never run. */
    private static final ScalarFunction COIN = new ScalarFunction() {
        @Override
        public String name() {
            return "coin";
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return new Signature(List.of(), DataType.INTEGER);
        }

        @Override
        public Kernel kernel(CallSite call, MemoryReservation memory) {
            throw new AssertionError("A volatile function was evaluated while planning");
        }

        @Override
        public boolean canFail(CallSite call) {
            return false;
        }

        @Override
        public boolean isVolatile() {
            return true;
        }
    };

    private TestPlans() {}

    /** A table of 100 rows with the columns {@code <name>k} and {@code <name>v}. */
    public static Scan table(String name) {
        return StatisticsTable.scan(name, 100, name + "k:100", name + "v:10");
    }

    public static Expr column(PlanNode node, int position) {
        return node.columns().get(position).ref();
    }

    public static Expr key(PlanNode node) {
        return column(node, 0);
    }

    public static Expr value(PlanNode node) {
        return column(node, 1);
    }

    public static Expr number(int value) {
        return new Literal(Scalar.ofLong(DataType.INTEGER, value));
    }

    public static Expr equal(Expr left, Expr right) {
        return Exprs.compare(Comparison.EQUAL, left, right);
    }

    public static Expr equal(Expr left, int right) {
        return equal(left, number(right));
    }

    public static Expr less(Expr left, int right) {
        return Exprs.compare(Comparison.LESS, left, number(right));
    }

    public static Expr and(Expr... terms) {
        return Exprs.and(List.of(terms));
    }

    public static Expr or(Expr... terms) {
        return Exprs.or(List.of(terms));
    }

    /** An expression that can fail. */
    public static Expr tenOver(Expr divisor) {
        List<Expr> arguments = List.of(number(10), divisor);
        Resolved<ScalarFunction> divide = FunctionRegistry.builtIn()
                .resolveScalar("/", arguments.stream().map(Exprs::argument).toList());
        return new Call(
                new Operation.Invoke(divide.function()),
                arguments,
                divide.signature().result());
    }

    public static Expr coin() {
        return new Call(new Operation.Invoke(COIN), List.of(), DataType.INTEGER);
    }

    public static PlanNode filter(PlanNode input, Expr... conjuncts) {
        return new Filter(input, and(conjuncts));
    }

    public static Join joinOnKeys(JoinKind kind, PlanNode left, PlanNode right) {
        return new Join(kind, left, right, equal(key(left), key(right)));
    }

    /** Names its columns {@code <prefix>0}, {@code <prefix>1} and so on. */
    public static PlanNode project(PlanNode input, String prefix, Expr... values) {
        return new Project(
                input,
                IntStream.range(0, values.length)
                        .mapToObj(i -> new Assignment(Column.fresh(prefix + i, values[i].type()), values[i]))
                        .toList());
    }

    public static AggregateCall call(AggregateFunction function, Expr... arguments) {
        DataType type = function.equals(Aggregates.COUNT) ? DataType.BIGINT : arguments[0].type();
        return new AggregateCall(Column.fresh(function.name(), type), function, List.of(arguments), false, Exprs.TRUE);
    }

    public static PlanNode countByKey(PlanNode input) {
        return new Aggregate(input, List.of(input.columns().getFirst()), List.of(call(Aggregates.COUNT)));
    }

    public static PlanNode sortByKey(PlanNode input) {
        return new Sort(input, List.of(new SortKey(input.columns().getFirst(), false, false)));
    }

    public static PlanNode union(PlanNode... inputs) {
        return new Union(
                List.of(inputs),
                IntStream.range(0, inputs[0].columns().size())
                        .mapToObj(i -> Column.fresh("u" + i, DataType.INTEGER))
                        .toList());
    }

    public static PlanNode reference(int ordinal, PlanNode subtree) {
        return new Reference(
                ordinal, subtree.columns().stream().map(Column::copy).toList());
    }

    public static Plan plan(List<PlanNode> subtrees, PlanNode... roots) {
        return new Plan(
                subtrees.stream()
                        .map(node -> new Plan.Subtree("shared", node, Plan.Materialization.ALWAYS))
                        .toList(),
                Stream.of(roots)
                        .map(node -> new Plan.Root(
                                node, node.columns().stream().map(Column::name).toList()))
                        .toList());
    }

    /** The printed result of {@code rule} on a plan of one query. */
    public static String after(UnaryOperator<Plan> rule, PlanNode root) {
        return PlanPrinter.print(rule.apply(plan(List.of(), root)));
    }
}
