package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Estimates a join. An equality matches one pair of rows in as many as the larger domain has values. Equalities
 * between the same two relations form one composite key, which has no more values than the smaller relation has rows.
 */
final class JoinEstimates {
    /** An anti join is written because some rows have no match, whatever the statistics suggest. */
    private static final double MIN_UNMATCHED_SHARE = 0.1;

    private record Origins(ColumnEstimate.Origin left, ColumnEstimate.Origin right) {}

    private final Estimate left;
    private final Estimate right;
    private final Map<Origins, Double> keyDomains = new LinkedHashMap<>();
    private final Map<Column, ColumnEstimate> matchedKeys = new HashMap<>();
    private final List<Expr> residual = new ArrayList<>();
    private double rightKeyValues = 1;

    private JoinEstimates(Estimate left, Estimate right, Expr condition) {
        this.left = left;
        this.right = right;
        Exprs.conjuncts(condition).forEach(this::addConjunct);
    }

    static Estimate of(JoinKind kind, Estimate left, Estimate right, Expr condition) {
        return switch (kind) {
            case JoinKind.Mark _ -> left;
            case JoinKind.Plain plain -> new JoinEstimates(left, right, condition).estimate(plain);
        };
    }

    private void addConjunct(Expr conjunct) {
        if (conjunct instanceof Expr.Call(Operation.Compare(Comparison comparison), List<Expr> operands, var _)
                && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT)) {
            for (List<Expr> pair : List.of(operands, operands.reversed())) {
                if (readsOnly(pair.getFirst(), left) && readsOnly(pair.getLast(), right)) {
                    addKey(pair.getFirst(), pair.getLast());
                    return;
                }
            }
        }
        residual.add(conjunct);
    }

    private static boolean readsOnly(Expr expr, Estimate side) {
        Set<Column> columns = Exprs.columns(expr);
        return !columns.isEmpty() && side.columns().keySet().containsAll(columns);
    }

    private void addKey(Expr leftKey, Expr rightKey) {
        ColumnEstimate a = left.of(leftKey);
        ColumnEstimate b = right.of(rightKey);
        double domain = Math.max(a.domainWithin(b), b.domainWithin(a));
        double smallerRelation = Math.min(a.origin().rows, b.origin().rows);
        keyDomains.merge(
                new Origins(a.origin(), b.origin()),
                domain,
                (x, y) -> Math.max(Math.max(x, y), Math.min(x * y, smallerRelation)));
        rightKeyValues *= b.distinct();
        recordMatched(leftKey, a, b);
        recordMatched(rightKey, b, a);
    }

    private void recordMatched(Expr key, ColumnEstimate own, ColumnEstimate other) {
        if (key instanceof Expr.ColumnRef(Column column)) {
            double distinct = Math.min(own.distinct(), other.distinct());
            double domain = Math.min(own.domain(), other.domain());
            matchedKeys.put(column, new ColumnEstimate(distinct, domain, own.low(), own.high(), 0, own.origin()));
        }
    }

    private Map<Column, ColumnEstimate> columns(JoinKind.Plain kind) {
        Map<Column, ColumnEstimate> columns =
                HashMap.newHashMap(left.columns().size() + right.columns().size());
        left.columns().forEach((column, estimate) -> columns.put(column, estimate.atMost(left.rows())));
        if (kind != JoinKind.Plain.SEMI && kind != JoinKind.Plain.ANTI) {
            right.columns().forEach((column, estimate) -> columns.put(column, estimate.atMost(right.rows())));
        }
        if (kind == JoinKind.Plain.INNER || kind == JoinKind.Plain.SEMI) {
            matchedKeys.forEach(columns::replace);
        }
        return columns;
    }

    /** All pairs of rows, with the columns that the residual reads. */
    private Estimate pairs() {
        var columns = new HashMap<Column, ColumnEstimate>();
        for (Column column : Exprs.columns(Exprs.and(residual))) {
            Estimate side = left.columns().containsKey(column) ? left : right;
            if (side.columns().containsKey(column)) {
                columns.put(column, side.column(column));
            }
        }
        return new Estimate(left.rows() * right.rows(), columns);
    }

    private Estimate estimate(JoinKind.Plain kind) {
        Estimate pairs = pairs();
        double keyDomain = 1;
        for (double domain : keyDomains.values()) {
            keyDomain *= domain;
        }
        double residualShare = FilterEstimates.selectivity(pairs, Exprs.and(residual));
        double matches = pairs.rows() / keyDomain * residualShare;
        double keysPresent = Math.min(1, Math.min(rightKeyValues, right.rows()) / keyDomain);
        double matchedRows = Math.min(matches, left.rows() * keysPresent);
        double unmatchedRows = left.rows() - matchedRows;
        return new Estimate(
                switch (kind) {
                    case INNER -> matches;
                    case LEFT -> matches + unmatchedRows;
                    case FULL -> Math.max(matches + unmatchedRows, right.rows());
                    case SEMI -> matchedRows;
                    case ANTI -> Math.max(unmatchedRows, left.rows() * MIN_UNMATCHED_SHARE);
                    case SINGLE -> left.rows();
                },
                () -> columns(kind));
    }
}
