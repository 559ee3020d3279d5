package dev.sheaf.optimizer.sharing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.Variable;

/**
 * Picks one option for each reader, so that the options and the pieces of work that they need cost least together. A
 * piece is paid once, however many options need it. Unlike {@link ReaderSelection} it handles any number of candidate
 * scans at once, which takes a mixed-integer program:
 *
 * <pre>
 * minimize  sum cost(o) x[o] + sum cost(p) y[p]       x binary, y from 0 to 1
 * where     sum x[o] = 1       over the options of each reader
 *           sum x[o] &lt;= y[p]   over the options of each reader that need p
 * </pre>
 *
 * <p>ojAlgo solves the relaxations. The branching is done here, because ojAlgo's own runs on a static pool whose threads
 * would outlive the session. It starts from a seed, and stops after a number of nodes and not at a time, so the answer
 * is never worse than the seed, and is the same on every machine.
 */
final class ExactSelection {
    private static final int MAX_NODES = 64;

    /** One relaxation of a larger model takes a good part of a second. */
    private static final int MAX_CONSTRAINTS = 1000;

    /** Relative to the seed's cost, and for the distance of a variable from a whole number. */
    private static final double TOLERANCE = 1e-7;

    static {
        // Without this, ojAlgo prints a notice to standard output on hardware that it has no profile for.
        System.getProperties().putIfAbsent("shut.up.ojAlgo", "true");
    }

    /** Work that options have in common. Equal pieces are one piece. */
    record Piece(Object identity, double cost) {}

    record Option(double cost, Set<Piece> pieces) {}

    /** For each reader, the position of its option. */
    record Choice(List<Integer> options, double cost) {}

    /** A branch's decision that a reader takes an option, or does not. */
    private record Decision(int reader, int option, boolean taken) {}

    private final List<List<Option>> readers;
    private final Map<Set<Decision>, Double> sharedCosts = new LinkedHashMap<>();
    private final double scale;
    private Choice best;
    private int nodesLeft = MAX_NODES;

    private ExactSelection(List<List<Option>> readers, Choice seed) {
        this.readers = readers;
        this.best = seed;
        this.scale = seed.cost();
        var users = new LinkedHashMap<Piece, Set<Decision>>();
        for (int reader = 0; reader < readers.size(); reader++) {
            for (int option = 0; option < readers.get(reader).size(); option++) {
                for (Piece piece : readers.get(reader).get(option).pieces()) {
                    users.computeIfAbsent(piece, _ -> new LinkedHashSet<>()).add(new Decision(reader, option, true));
                }
            }
        }
        // Pieces with the same users stand or fall together, so they need only one variable.
        users.forEach((piece, needers) -> sharedCosts.merge(needers, piece.cost(), Double::sum));
    }

    static Choice solve(List<List<Option>> readers, List<Integer> seed) {
        var selection = new ExactSelection(readers, price(readers, seed));
        int constraints =
                selection.sharedCosts.keySet().stream().mapToInt(Set::size).sum();
        if (readers.stream().anyMatch(options -> options.size() > 1)
                && selection.scale > 0
                && constraints <= MAX_CONSTRAINTS) {
            selection.branch(List.of());
        }
        return selection.best;
    }

    /** A seed: from each reader's first option, it moves one reader at a time while that lowers the cost. */
    static List<Integer> greedy(List<List<Option>> readers) {
        var chosen = new ArrayList<>(Collections.nCopies(readers.size(), 0));
        var users = new HashMap<Piece, Integer>();
        readers.forEach(options -> count(options.getFirst(), 1, users));
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int reader = 0; reader < readers.size(); reader++) {
                List<Option> options = readers.get(reader);
                count(options.get(chosen.get(reader)), -1, users);
                double least = addedCost(options.get(chosen.get(reader)), users);
                for (int option = 0; option < options.size(); option++) {
                    double cost = addedCost(options.get(option), users);
                    if (cost < least * (1 - TOLERANCE)) {
                        least = cost;
                        chosen.set(reader, option);
                        moved = true;
                    }
                }
                count(options.get(chosen.get(reader)), 1, users);
            }
        }
        return chosen;
    }

    private static void count(Option option, int change, Map<Piece, Integer> users) {
        option.pieces().forEach(piece -> users.merge(piece, change, Integer::sum));
    }

    private static double addedCost(Option option, Map<Piece, Integer> users) {
        return option.cost()
                + option.pieces().stream()
                        .filter(piece -> users.getOrDefault(piece, 0) == 0)
                        .mapToDouble(Piece::cost)
                        .sum();
    }

    static Choice price(List<List<Option>> readers, List<Integer> chosen) {
        var users = new HashMap<Piece, Integer>();
        double cost = 0;
        for (int reader = 0; reader < readers.size(); reader++) {
            Option option = readers.get(reader).get(chosen.get(reader));
            cost += addedCost(option, users);
            count(option, 1, users);
        }
        return new Choice(List.copyOf(chosen), cost);
    }

    /** Rounds the relaxation, and unless that meets its bound, splits on the least settled reader's favourite. */
    private void branch(List<Decision> decisions) {
        if (nodesLeft-- <= 0) {
            return;
        }
        Optimisation.Result relaxed = relaxation(decisions).minimise();
        if (!relaxed.getState().isOptimal()) {
            return;
        }
        var rounded = new ArrayList<Integer>();
        int unsettled = -1;
        double leastShare = 1 - TOLERANCE;
        int first = 0;
        for (List<Option> options : readers) {
            int favourite = 0;
            for (int option = 1; option < options.size(); option++) {
                if (relaxed.doubleValue(first + option) > relaxed.doubleValue(first + favourite)) {
                    favourite = option;
                }
            }
            if (relaxed.doubleValue(first + favourite) < leastShare) {
                leastShare = relaxed.doubleValue(first + favourite);
                unsettled = rounded.size();
            }
            rounded.add(favourite);
            first += options.size();
        }
        Choice found = price(readers, rounded);
        if (found.cost() < best.cost() - scale * TOLERANCE) {
            best = found;
        }
        for (boolean taken : new boolean[] {true, false}) {
            if (unsettled >= 0 && relaxed.getValue() < best.cost() / scale - TOLERANCE) {
                var decision = new Decision(unsettled, rounded.get(unsettled), taken);
                branch(Stream.concat(decisions.stream(), Stream.of(decision)).toList());
            }
        }
    }

    /** Its leading variables are the options, reader by reader. Costs are relative to the seed's. */
    private ExpressionsBasedModel relaxation(List<Decision> decisions) {
        var model = new ExpressionsBasedModel();
        var variables = new ArrayList<List<Variable>>();
        for (List<Option> options : readers) {
            Expression exactlyOne = model.addExpression().level(1);
            variables.add(
                    options.stream().map(option -> share(model, option.cost())).toList());
            variables.getLast().forEach(variable -> exactlyOne.set(variable, 1));
        }
        sharedCosts.forEach((needers, cost) -> {
            Variable paid = share(model, cost);
            var covered = new HashMap<Integer, Expression>();
            for (Decision needer : needers) {
                covered.computeIfAbsent(
                                needer.reader(),
                                _ -> model.addExpression().upper(0).set(paid, -1))
                        .set(variables.get(needer.reader()).get(needer.option()), 1);
            }
        });
        decisions.forEach(
                each -> variables.get(each.reader()).get(each.option()).level(each.taken() ? 1 : 0));
        return model;
    }

    private Variable share(ExpressionsBasedModel model, double cost) {
        return model.addVariable().lower(0).upper(1).weight(cost / scale);
    }
}
