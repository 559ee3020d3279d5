package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.optimizer.cost.Estimator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Splits an aggregate into one that computes partial states below some joins and one that merges them above, where the
 * estimates say that this spares enough hashing of wide keys.
 *
 * <pre>
 * sum(price) by name, city            sum_merge(s) by name, city
 *   Join ON buyer = id          =&gt;      Join ON buyer = id
 *     sales                               s := sum_state0(price) by buyer
 *     customers                             sales
 *                                         customers
 * </pre>
 *
 * The lower aggregate groups by all that the operators above it read, besides the calls. They thus treat the rows of a
 * group alike: a join that would repeat or drop each of them repeats or drops their state. No key need be unique.
 */
public final class AggregateEarly {
    // In nanoseconds. Only their proportions matter.
    private static final double ROW_COST = 2;
    private static final double NUMBER_KEY_COST = 2;
    private static final double TEXT_KEY_COST = 8;

    /** A new group is stored, merged and passed on, which takes as long as finding it this often. */
    private static final double ROWS_PER_NEW_GROUP = 4;

    /** Estimates err, so a split must promise to leave no more than this share of the cost. */
    private static final double MAX_COST_SHARE = 0.6;

    /** Fewer rows take no longer to aggregate than a second operator takes to start. */
    private static final double MIN_ROWS = 20_000;

    /** Keeps planning linear in the number of joins. */
    private static final int MAX_JOINS = 6;

    private final Estimator estimator;

    /** What is wanted of a node: rows that stand for groups of its rows, with {@code keys} and the columns of {@code states}. */
    private record Request(Set<Column> keys, List<AggregateCall> states, int joinsPassed) {
        List<Column> stateColumns() {
            return states.stream().map(AggregateCall::column).toList();
        }

        List<Expr> operands() {
            return states.stream()
                    .flatMap(call -> Stream.concat(call.arguments().stream(), Stream.of(call.filter())))
                    .toList();
        }
    }

    /** A way to meet a request, and the cost of the aggregates that it adds. */
    private record Offer(PlanNode node, double cost) {}

    private AggregateEarly(Plan plan) {
        estimator = new Estimator(plan);
    }

    public static Plan apply(Plan plan) {
        var rule = new AggregateEarly(plan);
        return plan.mapNodes(top ->
                Nodes.transformUp(top, node -> node instanceof Aggregate aggregate ? rule.split(aggregate) : node));
    }

    private PlanNode split(Aggregate aggregate) {
        if (aggregate.keys().isEmpty()
                || !aggregate.calls().stream().allMatch(AggregateCall::rollsUp)
                || estimator.rows(aggregate.input()) < MIN_ROWS) {
            return aggregate;
        }
        var states = new ArrayList<AggregateCall>();
        var merges = new ArrayList<AggregateCall>();
        for (AggregateCall call : aggregate.calls()) {
            List<AggregateCall> own = call.states();
            states.addAll(own);
            merges.add(call.merging(own.stream().map(AggregateCall::column).toList()));
        }
        PlanNode best = aggregate;
        double least = MAX_COST_SHARE * cost(aggregate);
        for (Offer offer :
                offersBelow(aggregate.input(), new Request(new LinkedHashSet<>(aggregate.keys()), states, 0))) {
            var merged = new Aggregate(offer.node(), aggregate.keys(), List.copyOf(merges));
            double cost = offer.cost() + cost(merged, estimator.rows(aggregate));
            if (cost < least) {
                best = merged;
                least = cost;
            }
        }
        return best;
    }

    private double cost(Aggregate aggregate) {
        return cost(aggregate, estimator.rows(aggregate));
    }

    private double cost(Aggregate aggregate, double groups) {
        double rows = estimator.rows(aggregate.input());
        double perRow = ROW_COST
                + aggregate.keys().stream()
                        .mapToDouble(key -> key.type().isBytes() ? TEXT_KEY_COST : NUMBER_KEY_COST)
                        .sum();
        return perRow * (rows + ROWS_PER_NEW_GROUP * Math.min(groups, rows));
    }

    /** Those that aggregate right above {@code node}, and those that do so within it. */
    private List<Offer> offers(PlanNode node, Request request) {
        // Without keys there would be a group even of no rows. Equal floats or intervals can be told apart.
        if (request.keys().isEmpty()
                || !request.keys().stream().allMatch(key -> key.type().isIdenticalIfEqual())) {
            return List.of();
        }
        var here = new Aggregate(node, List.copyOf(request.keys()), request.states());
        List<Offer> own = request.joinsPassed() == 0 ? List.of() : List.of(new Offer(here, cost(here)));
        return concat(own, offersBelow(node, request));
    }

    private List<Offer> offersBelow(PlanNode node, Request request) {
        Checkpoint.tick();
        return switch (node) {
            case Project project when isRepeatable(node) -> belowProject(project, request);
            case Join join when isRepeatable(node) && join.kind() == JoinKind.Plain.INNER -> belowJoin(join, request);
            default -> List.of();
        };
    }

    private static boolean isRepeatable(PlanNode node) {
        return Nodes.expressions(node).stream().noneMatch(Exprs::isVolatile);
    }

    private List<Offer> belowProject(Project project, Request request) {
        Map<Column, Expr> definitions = Definitions.of(project);
        if (columnsOf(request.operands()).stream().anyMatch(operand -> definitions.get(operand) instanceof Expr.Call)) {
            return List.of();
        }
        List<Assignment> keys = project.assignments().stream()
                .filter(each -> request.keys().contains(each.column()))
                .toList();
        List<Assignment> assignments = concat(
                keys, request.stateColumns().stream().map(Assignment::passing).toList());
        var below = new Request(
                columnsOf(keys.stream().map(Assignment::value).toList()),
                request.states().stream()
                        .map(call -> call.mapExpressions(each -> Exprs.substitute(each, definitions)))
                        .toList(),
                request.joinsPassed());
        return under(offers(project.input(), below), input -> new Project(input, assignments));
    }

    /** Below a join the calls meet rows that it drops, on which they must not fail. */
    private List<Offer> belowJoin(Join join, Request request) {
        if (request.joinsPassed() == MAX_JOINS
                || !request.operands().stream().allMatch(Exprs::isSafe)
                || request.states().stream().anyMatch(call -> call.function().canFail(call.site()))) {
            return List.of();
        }
        boolean isLeftLarger = estimator.rows(join.left()) >= estimator.rows(join.right());
        PlanNode larger = isLeftLarger ? join.left() : join.right();
        if (!larger.columns().containsAll(columnsOf(request.operands()))) {
            return List.of();
        }
        var keys = new LinkedHashSet<>(concat(Exprs.columns(join.condition()), request.keys()));
        keys.retainAll(larger.columns());
        return under(
                offers(larger, new Request(keys, request.states(), request.joinsPassed() + 1)),
                input -> Nodes.withInputs(
                        join, isLeftLarger ? List.of(input, join.right()) : List.of(join.left(), input)));
    }

    private static List<Offer> under(List<Offer> offers, UnaryOperator<PlanNode> parent) {
        return offers.stream()
                .map(offer -> new Offer(parent.apply(offer.node()), offer.cost()))
                .toList();
    }

    private static Set<Column> columnsOf(Collection<Expr> expressions) {
        var columns = new LinkedHashSet<Column>();
        expressions.forEach(each -> columns.addAll(Exprs.columns(each)));
        return columns;
    }

    private static <T> List<T> concat(Collection<T> first, Collection<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
