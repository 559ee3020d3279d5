package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.spill.BatchStore;
import dev.sheaf.physical.spill.SpillSpace;
import dev.sheaf.physical.spill.Spiller;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps of one execution, and the state that its operators share. One thread builds it. */
public final class PipelineGraph implements AutoCloseable {
    private final MemoryAccount account;
    private final int threads;
    private final SpillSpace disk;
    private final List<Step> steps = new ArrayList<>();
    private final List<FanOutPoint> fanOutPoints = new ArrayList<>();
    private final List<FanOutPoint> spools = new ArrayList<>();
    private final List<MemoryReservation> reservations = new ArrayList<>();
    private final List<Spiller> spillers = new ArrayList<>();
    private final Map<Exec, Metrics> metrics;
    private final @Nullable Loop loop;
    private final Map<DynamicFilter, SharedBound> bounds = new LinkedHashMap<>();
    private final Map<DynamicFilter, Step> publishers = new HashMap<>();

    public PipelineGraph(MemoryAccount account, int threads, SpillSpace disk) {
        this(account, threads, disk, Collections.synchronizedMap(new IdentityHashMap<>()), null);
    }

    private PipelineGraph(
            MemoryAccount account, int threads, SpillSpace disk, Map<Exec, Metrics> metrics, @Nullable Loop loop) {
        this.metrics = metrics;
        this.loop = loop;
        this.account = account;
        this.threads = threads;
        this.disk = disk;
    }

    /** A graph for one iteration of a recursion. Its operators' metrics add up in this one's. */
    public PipelineGraph iteration(Loop of) {
        return new PipelineGraph(account, threads, disk, metrics, of);
    }

    public Loop loop() {
        return Objects.requireNonNull(loop, "Not an iteration");
    }

    public int threads() {
        return threads;
    }

    /** A spill file that lasts until it is closed, at the latest with the execution. */
    public Spiller spiller(Exec owner) {
        return spiller(owner.name(), metrics(owner));
    }

    /** A buffer that spills, and lasts as long. */
    public BatchStore store(String owner, List<DataType> types, Metrics counters) {
        return new BatchStore(types, memory(owner), spiller(owner, counters));
    }

    private Spiller spiller(String owner, Metrics counters) {
        Spiller spiller = disk.spiller(owner, counters);
        spillers.add(spiller);
        return spiller;
    }

    public Metrics metrics(Exec exec) {
        return metrics.computeIfAbsent(exec, _ -> new Metrics());
    }

    /** Memory that lasts until it is closed, at the latest with the execution. */
    public MemoryReservation memory(String owner) {
        MemoryReservation reservation = account.reservation(owner);
        reservations.add(reservation);
        return reservation;
    }

    public Step step(Exec owner, Work work) {
        var step = new Step(steps.size(), metrics(owner), work, owner.inputs().isEmpty());
        steps.add(step);
        return step;
    }

    public Pipeline pipeline(Exec origin, Source source) {
        return new Pipeline(this, origin, source);
    }

    public Flow flow(Pipeline pipeline) {
        return new Flow(this, List.of(pipeline));
    }

    public Flow from(Exec origin, Source source) {
        return flow(pipeline(origin, source));
    }

    public SharedBound bound(DynamicFilter filter) {
        return bounds.computeIfAbsent(filter, _ -> new SharedBound());
    }

    public Map<DynamicFilter, SharedBound> bounds() {
        return bounds;
    }

    /** Declares that {@code filter} has its final value when {@code step} ends. */
    public void setPublisher(DynamicFilter filter, Step step) {
        publishers.put(filter, step);
    }

    public @Nullable Step publisher(DynamicFilter filter) {
        return publishers.get(filter);
    }

    public void add(FanOutPoint point) {
        fanOutPoints.add(point);
    }

    /** Gives the next ordinal to a point that was added. */
    public void share(FanOutPoint spool) {
        spools.add(spool);
    }

    public FanOutPoint spool(int ordinal) {
        return spools.get(ordinal);
    }

    /**
     * Completes the schedule. Later points go first, because fusing their readers adds to what their producers, the
     * readers of earlier points, wait for. Filters come last: they must not cost a reader its fusion.
     */
    public List<Step> finish() {
        fanOutPoints.reversed().forEach(FanOutPoint::fuseReaders);
        fanOutPoints.reversed().forEach(FanOutPoint::awaitFilters);
        fanOutPoints.clear();
        spools.clear();
        return steps;
    }

    /** Call when no step runs. */
    @Override
    public void close() {
        // By index, because this has to work in a full heap.
        for (int i = 0; i < reservations.size(); i++) {
            reservations.get(i).close();
        }
        for (int i = 0; i < spillers.size(); i++) {
            spillers.get(i).close();
        }
    }
}
