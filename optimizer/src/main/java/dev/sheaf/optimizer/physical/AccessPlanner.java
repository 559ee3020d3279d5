package dev.sheaf.optimizer.physical;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.shape.Access;
import dev.sheaf.physical.operator.LoopInputExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.physical.spool.SpoolExec;
import dev.sheaf.physical.spool.SpoolReaderExec;
import dev.sheaf.physical.spool.TableScanExec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the leaves: scans, and the readers of shared subtrees. It collects the readers of each subtree for the spool
 * that feeds them. A subtree that is itself a scan becomes one request with all those readers, so that each prunes and
 * decodes for itself.
 */
final class AccessPlanner {
    private final boolean pruning;
    private final Set<PlanNode> buffered;
    private final List<@Nullable Shared> subtrees = new ArrayList<>();

    /** {@code scan} is set if the subtree is a scan that takes its readers into its request. */
    private record Shared(
            int ordinal, Plan.Subtree subtree, @Nullable Access scan, List<ScanReader> readers) {}

    /** What a reader is given to do, in the columns of its source, and the conjuncts that are left for above it. */
    private record Split(List<Expr> pushed, List<Expr> remaining) {
        /** The reader, which needs no more than {@code limit} rows unless some are dropped above it. */
        ScanReader limited(ScanReader reader, long limit) {
            return remaining.isEmpty() ? reader.withLimit(limit) : reader;
        }
    }

    AccessPlanner(Plan plan, Set<PlanNode> buffered, boolean pruning) {
        this.pruning = pruning;
        this.buffered = buffered;
        int[] readerCounts = countReaders(plan);
        int ordinal = 0;
        for (int i = 0; i < readerCounts.length; i++) {
            Plan.Subtree subtree = plan.subtrees().get(i);
            Access scan = readerCounts[i] > 1 ? asShareableScan(subtree.node()) : null;
            subtrees.add(readerCounts[i] == 0 ? null : new Shared(ordinal++, subtree, scan, new ArrayList<>()));
        }
    }

    private static int[] countReaders(Plan plan) {
        var counts = new int[plan.subtrees().size()];
        Consumer<PlanNode> count = node -> {
            if (node instanceof PlanNode.Reference reference) {
                counts[reference.ordinal()]++;
            }
        };
        plan.roots().forEach(root -> Nodes.forEach(root.node(), count));
        for (int i = counts.length - 1; i >= 0; i--) {
            if (counts[i] > 0) {
                Nodes.forEach(plan.subtrees().get(i).node(), count);
            }
        }
        return counts;
    }

    private static @Nullable Access asShareableScan(PlanNode node) {
        Access access = Access.of(node);
        if (access == null
                || !(access.leaf() instanceof PlanNode.Scan scan)
                || scan.table() instanceof LoopInput
                || !access.expressions().stream().allMatch(Exprs::isSafe)) {
            return null;
        }
        // An exact answer to a plain filter shows that the scan does its readers' filtering.
        return provider(scan).pushdown(new BoundExpr.Constant(Scalar.TRUE)) == ScanProvider.Pushdown.EXACT
                ? access
                : null;
    }

    private static ScanProvider provider(PlanNode.Scan scan) {
        if (scan.table() instanceof ScanProvider provider) {
            return provider;
        }
        throw new SheafException(ErrorKind.UNSUPPORTED, "Table " + scan.table().name() + " cannot be scanned");
    }

    private static ColumnPositions fieldsOf(PlanNode.Scan scan) {
        return new ColumnPositions(scan.columns(), scan.fields());
    }

    /** Only the first {@code limit} rows of {@code access} are needed. */
    Planned plan(Access access, List<PendingFilter> filters, long limit) {
        if (access.leaf() instanceof PlanNode.Scan(LoopInput input, List<Integer> fields, List<Column> columns)) {
            var exec = new LoopInputExec(
                    input.name(),
                    input.slot(),
                    fields,
                    columns.stream().map(Column::type).toList());
            return new Planned(exec, columns).filter(access.conjuncts()).project(access.outputs());
        }
        List<PendingFilter> below = PendingFilter.substitute(filters, access.definitions());
        return access.leaf() instanceof PlanNode.Scan scan
                ? planScan(scan, access, below, limit)
                : planReader((PlanNode.Reference) access.leaf(), access, below, limit);
    }

    private Planned planScan(PlanNode.Scan scan, Access access, List<PendingFilter> filters, long limit) {
        ScanProvider provider = provider(scan);
        ColumnPositions fields = fieldsOf(scan);
        Split split = split(access.conjuncts(), conjunct -> provider.pushdown(fields.bind(conjunct)));
        List<Column> columns = columnsRead(split.remaining(), access.outputs());
        var reader = new ScanReader(
                fields.bind(columns.stream().map(Column::ref).toList()),
                fields.bind(split.pushed()),
                targets(filters, fields, provider));
        var exec = new TableScanExec(provider.scan(new ScanRequest(List.of(split.limited(reader, limit)), pruning)));
        return new Planned(exec, columns).filter(split.remaining()).project(access.outputs());
    }

    private Planned planReader(PlanNode.Reference reference, Access access, List<PendingFilter> filters, long limit) {
        Shared shared = Objects.requireNonNull(subtrees.get(reference.ordinal()));
        // What can fail stays in the reader's own pipeline, where it fails no other.
        Split split = split(
                access.conjuncts(),
                conjunct -> Exprs.isSafe(conjunct) ? ScanProvider.Pushdown.EXACT : ScanProvider.Pushdown.UNSUPPORTED);
        var computed = new ArrayList<Assignment>();
        var above = new ArrayList<Assignment>();
        for (Assignment output : access.outputs()) {
            boolean shareable = output.value() instanceof Expr.Call && Exprs.isSafe(output.value());
            (shareable ? computed : above).add(output);
        }
        var outputs = new ArrayList<>(columnsRead(split.remaining(), above).stream()
                .map(Assignment::passing)
                .toList());
        outputs.addAll(computed);
        ScanReader reader = bindReader(
                shared, reference, outputs.stream().map(Assignment::value).toList(), split.pushed(), filters);
        var exec = new SpoolReaderExec(shared.ordinal(), shared.readers().size(), reader, buffered.contains(reference));
        shared.readers().add(split.limited(reader, limit));
        return new Planned(exec, outputs.stream().map(Assignment::column).toList())
                .filter(split.remaining())
                .project(access.outputs().stream()
                        .map(each -> computed.contains(each) ? Assignment.passing(each.column()) : each)
                        .toList());
    }

    private static ScanReader bindReader(
            Shared shared,
            PlanNode.Reference reference,
            List<Expr> outputs,
            List<Expr> conjuncts,
            List<PendingFilter> filters) {
        Access source = shared.scan();
        List<Expr> sourceValues = source == null
                ? shared.subtree().node().columns().stream()
                        .<Expr>map(Column::ref)
                        .toList()
                : source.outputs().stream().map(Assignment::value).toList();
        var definitions = new HashMap<Column, Expr>();
        IntStream.range(0, sourceValues.size())
                .forEach(i -> definitions.put(reference.columns().get(i), sourceValues.get(i)));
        UnaryOperator<List<Expr>> inSource = exprs ->
                exprs.stream().map(expr -> Exprs.substitute(expr, definitions)).toList();
        List<PendingFilter> dynamic = PendingFilter.substitute(filters, definitions);
        if (source == null) {
            var layout = new ColumnPositions(shared.subtree().node().columns());
            List<FilterTarget> targets = dynamic.stream()
                    .map(each -> each.bind(layout))
                    .filter(FilterTarget::filtersRows)
                    .toList();
            return new ScanReader(
                    layout.bind(inSource.apply(outputs)), layout.bind(inSource.apply(conjuncts)), targets);
        }
        var scan = (PlanNode.Scan) source.leaf();
        ColumnPositions fields = fieldsOf(scan);
        List<Expr> all = Stream.concat(source.conjuncts().stream(), inSource.apply(conjuncts).stream())
                .distinct()
                .toList();
        return new ScanReader(
                fields.bind(inSource.apply(outputs)), fields.bind(all), targets(dynamic, fields, provider(scan)));
    }

    /** A conjunct that can fail goes down only if all those before it are applied there. */
    private static Split split(List<Expr> conjuncts, Function<Expr, ScanProvider.Pushdown> pushdown) {
        var split = new Split(new ArrayList<>(), new ArrayList<>());
        for (Expr conjunct : conjuncts) {
            boolean unguarded = !split.remaining().isEmpty() && Exprs.canFail(conjunct);
            ScanProvider.Pushdown answer = unguarded ? ScanProvider.Pushdown.UNSUPPORTED : pushdown.apply(conjunct);
            if (answer != ScanProvider.Pushdown.UNSUPPORTED) {
                split.pushed().add(conjunct);
            }
            if (answer != ScanProvider.Pushdown.EXACT) {
                split.remaining().add(conjunct);
            }
        }
        return split;
    }

    private static List<Column> columnsRead(List<Expr> conjuncts, List<Assignment> outputs) {
        return Stream.concat(outputs.stream().map(Assignment::value), conjuncts.stream())
                .flatMap(expr -> Exprs.columns(expr).stream())
                .distinct()
                .toList();
    }

    private static List<FilterTarget> targets(
            List<PendingFilter> filters, ColumnPositions fields, ScanProvider provider) {
        return filters.stream()
                .map(filter -> filter.bind(fields))
                .filter(target -> provider.pushdown(target) != ScanProvider.Pushdown.UNSUPPORTED)
                .toList();
    }

    /** Call when the roots are planned. Planning a subtree adds readers to earlier ones, so it goes backwards. */
    List<SpoolExec> planSpools(Function<PlanNode, Exec> planner) {
        var spools = new ArrayList<SpoolExec>();
        for (Shared shared : subtrees.reversed()) {
            if (shared != null) {
                List<ScanReader> readers = List.copyOf(shared.readers());
                Exec input = shared.scan() == null
                        ? planner.apply(shared.subtree().node())
                        : new TableScanExec(
                                provider((PlanNode.Scan) shared.scan().leaf()).scan(new ScanRequest(readers, pruning)));
                spools.add(new SpoolExec(shared.subtree().name(), input, readers));
            }
        }
        return List.copyOf(spools.reversed());
    }
}
