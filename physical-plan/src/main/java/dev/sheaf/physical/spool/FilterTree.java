package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The filters of all readers, arranged so that what several have in common is tested once. For readers that want
 * {@code year = 1997}, {@code year = 1997 AND mode = 'AIR'} and {@code flag = 'R'}:
 *
 * <pre>
 * every row
 * ├─ year = 1997       reader 0
 * │  └─ mode = 'AIR'   reader 1
 * └─ flag = 'R'        reader 2
 * </pre>
 *
 * A reader's conjuncts on one column form one condition, which goes under the {@link NestedRanges} that contain it, and is
 * decided together with {@link DisjointRanges} beside it. Its path takes the most widely shared conditions first, then its
 * dynamic filters, and last those that can fail, in their written order. It belongs to one worker.
 */
final class FilterTree {
    private final List<ScanReader> readers;
    private final Function<DynamicFilter, SharedBound> bounds;
    private final MemoryReservation memory;
    private final List<Node> nodes = new ArrayList<>();
    private final Node[] nodeOfReader;
    private final List<Proof> proofs = new ArrayList<>();
    private final Map<BoundExpr, Integer> users = new LinkedHashMap<>();
    private final Map<BoundExpr, RememberedFilter> remembered = new LinkedHashMap<>();
    private final List<DisjointRanges> disjointRanges = new ArrayList<>();

    /** Conditions that the same readers share, and the rows of the current batch that have passed so far. */
    static final class Node {
        final @Nullable Node parent;
        final List<Condition> conditions = new ArrayList<>();
        /** The readers whose paths run through it. */
        final BitSet readers = new BitSet();

        Selection rows = Selection.first(0);

        private Node(@Nullable Node parent) {
            this.parent = parent;
        }

        boolean contains(Node other) {
            return equals(other) || (other.parent != null && contains(other.parent));
        }
    }

    /** {@code condition} is the conjunction of the filters at {@code positions} of {@code reader}. */
    private record Proof(Condition.Static condition, int reader, BitSet positions) {}

    /** A stretch of a reader's path: a predicate made of its filters at {@code positions}, or a dynamic filter. */
    private record Test(
            BoundExpr expr, BitSet positions, @Nullable DynamicFilter dynamic) {
        boolean sameAs(Test other) {
            return expr.equals(other.expr) && Objects.equals(dynamic, other.dynamic);
        }
    }

    FilterTree(List<ScanReader> readers, Function<DynamicFilter, SharedBound> bounds, MemoryReservation memory) {
        this.readers = readers;
        this.bounds = bounds;
        this.memory = memory;
        this.nodeOfReader = new Node[readers.size()];
        grow(null, IntStream.range(0, readers.size()).boxed().toList(), paths());
    }

    /** Parents come before their children. */
    List<Node> nodes() {
        return nodes;
    }

    /** The node whose rows are the reader's. */
    Node nodeOf(int reader) {
        return nodeOfReader[reader];
    }

    void startBatch() {
        remembered.values().forEach(RememberedFilter::forget);
        disjointRanges.forEach(DisjointRanges::startBatch);
    }

    /** Lets the conditions rest that the admissions prove. */
    void applyProofs(List<Admission> admissions) {
        proofs.forEach(proof -> proof.condition().proven = false);
        for (Proof proof : proofs) {
            if (admissions.get(proof.reader()) instanceof Admission.Read(BitSet proven)) {
                proof.condition().proven |= proof.positions().stream().allMatch(proven::get);
            }
        }
    }

    /** Puts the conditions of each node in order of rank. Those that can fail stay last, as they were. */
    void reorder() {
        for (Node node : nodes) {
            node.conditions.sort(Comparator.comparingDouble(each -> each.canFail() ? Double.MAX_VALUE : each.rank()));
            node.conditions.forEach(Condition::age);
        }
    }

    private List<Deque<Test>> paths() {
        List<List<Test>> safe =
                withWiderRanges(readers.stream().map(FilterTree::safeTests).toList());
        safe.forEach(tests -> tests.forEach(test -> users.merge(test.expr(), 1, Integer::sum)));
        List<BoundExpr> firstSeen = List.copyOf(users.keySet());
        Comparator<Test> sharedFirst = Comparator.<Test>comparingInt(test -> -users.getOrDefault(test.expr(), 0))
                .thenComparingInt(test -> firstSeen.indexOf(test.expr()));
        var paths = new ArrayList<Deque<Test>>();
        for (int i = 0; i < readers.size(); i++) {
            var path = new ArrayDeque<>(safe.get(i).stream().sorted(sharedFirst).toList());
            addPrivateTests(readers.get(i), path);
            paths.add(path);
        }
        return paths;
    }

    /** What proves a range for some rows proves the wider ones too, so they stand for the same filters. */
    private static List<List<Test>> withWiderRanges(List<List<Test>> testsOfReader) {
        var nesting = new NestedRanges(
                testsOfReader.stream().flatMap(List::stream).map(Test::expr).toList());
        return testsOfReader.stream()
                .map(tests -> tests.stream()
                        .flatMap(test -> nesting.chainTo(test.expr()).stream()
                                .map(expr -> new Test(expr, test.positions(), null)))
                        .toList())
                .toList();
    }

    private static List<Test> safeTests(ScanReader reader) {
        var positionsByFields = new LinkedHashMap<BitSet, BitSet>();
        for (int i = 0; i < reader.filters().size(); i++) {
            BoundExpr filter = reader.filters().get(i);
            if (!filter.canFail()) {
                positionsByFields
                        .computeIfAbsent(filter.inputs(), _ -> new BitSet())
                        .set(i);
            }
        }
        return positionsByFields.values().stream()
                .map(positions -> conjunction(reader, positions))
                .toList();
    }

    private static void addPrivateTests(ScanReader reader, Deque<Test> path) {
        for (FilterTarget target : reader.dynamicFilters()) {
            if (target.filtersRows()) {
                path.add(new Test(target.terms().getFirst(), new BitSet(), target.filter()));
            }
        }
        for (int i = 0; i < reader.filters().size(); i++) {
            if (reader.filters().get(i).canFail()) {
                var position = new BitSet();
                position.set(i);
                path.add(conjunction(reader, position));
            }
        }
    }

    private static Test conjunction(ScanReader reader, BitSet positions) {
        List<BoundExpr> terms =
                positions.stream().mapToObj(reader.filters()::get).toList();
        BoundExpr expr =
                terms.size() == 1 ? terms.getFirst() : new BoundExpr.Call(new Operation.And(), terms, DataType.BOOLEAN);
        return new Test(expr, positions, null);
    }

    /** Makes a node of the tests that the paths of {@code members} all start with, and recurs on what is left. */
    private Node grow(@Nullable Node parent, List<Integer> members, List<Deque<Test>> paths) {
        var node = new Node(parent);
        nodes.add(node);
        members.forEach(node.readers::set);
        Deque<Test> first = paths.get(members.getFirst());
        while (members.stream()
                .map(paths::get)
                .allMatch(path -> !path.isEmpty() && path.getFirst().sameAs(first.getFirst()))) {
            node.conditions.add(takeCondition(members, paths));
        }
        var branches = new LinkedHashMap<List<Object>, List<Integer>>();
        for (int reader : members) {
            Test next = paths.get(reader).peekFirst();
            if (next == null) {
                nodeOfReader[reader] = node;
            } else {
                List<Object> key = List.of(next.expr(), Optional.ofNullable(next.dynamic()));
                branches.computeIfAbsent(key, _ -> new ArrayList<>()).add(reader);
            }
        }
        var below = new ArrayList<Condition>();
        branches.values().forEach(branch -> below.addAll(grow(node, branch, paths).conditions));
        if (branches.size() >= DisjointRanges.FEWEST) {
            disjointRanges.addAll(DisjointRanges.take(node, below, memory));
        }
        return node;
    }

    private Condition takeCondition(List<Integer> members, List<Deque<Test>> paths) {
        Test test = paths.get(members.getFirst()).getFirst();
        Condition condition = test.dynamic() == null
                ? new Condition.Static(test.expr(), compile(test.expr(), members.size()))
                : new Condition.Dynamic(test.expr(), bounds.apply(test.dynamic()), memory);
        for (int reader : members) {
            BitSet positions = paths.get(reader).removeFirst().positions();
            if (condition instanceof Condition.Static provable) {
                proofs.add(new Proof(provable, reader, positions));
            }
        }
        return condition;
    }

    /** A predicate that other branches have too is remembered, unless it is a plain comparison, which costs less. */
    private RowFilter compile(BoundExpr predicate, int readersHere) {
        if (users.getOrDefault(predicate, 0) <= readersHere || !invokesFunction(predicate)) {
            return RowFilter.compile(predicate, memory);
        }
        return remembered
                .computeIfAbsent(predicate, _ -> new RememberedFilter(RowFilter.compile(predicate, memory)))
                .forBranch();
    }

    private static boolean invokesFunction(BoundExpr expr) {
        return expr instanceof BoundExpr.Call call
                && (call.operation() instanceof Operation.Invoke
                        || call.arguments().stream().anyMatch(FilterTree::invokesFunction));
    }
}
