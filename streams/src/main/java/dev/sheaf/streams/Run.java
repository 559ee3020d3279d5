package dev.sheaf.streams;

import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Failures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One kind of execution of a stream's plan: a scan at a cadence, and the summaries that read it. */
final class Run {
    private final TumblingWindows cadence;
    private final List<StreamSummary> members;
    private final RawRows raw;
    private final StreamContext context;
    private final LongAdder rowsScanned = new LongAdder();
    private long executions;
    private long doneThrough = TumblingWindows.NEVER;

    Run(TumblingWindows cadence, List<StreamSummary> members, RawRows raw, StreamContext context) {
        this.cadence = cadence;
        this.members = members;
        this.raw = raw;
        this.context = context;
    }

    List<StreamSummary> members() {
        return members;
    }

    long executions() {
        return executions;
    }

    long rowsScanned() {
        return rowsScanned.sum();
    }

    /** Whether the stream's time has passed a multiple of the cadence since the last execution. */
    boolean isDue(long watermark) {
        return cadence.closedThrough(watermark) > doneThrough;
    }

    /** Whether a closed window lacks rows: late ones, or those of a width that the cadence does not divide. */
    boolean isBehind(long watermark) {
        return members.stream()
                .anyMatch(member -> member.mustRecompute(watermark)
                        || !member.unreadThrough(member.windows().closedThrough(watermark))
                                .isEmpty());
    }

    /** Reads every unread segment that reaches into a closed window. A member's failure is recorded, and never thrown. */
    void execute(long watermark) {
        doneThrough = cadence.closedThrough(watermark);
        long through = members.stream()
                .mapToLong(member -> member.windows().closedThrough(watermark))
                .reduce(doneThrough, Math::max);
        members.stream()
                .filter(member -> member.mustRecompute(watermark))
                .forEach(member -> recompute(member, watermark));
        // Members differ in what they have read only after a change of plan, or a failure.
        var alike = new LinkedHashMap<List<Segment>, List<StreamSummary>>();
        members.stream()
                .filter(member -> !member.isStale(watermark))
                .forEach(member -> alike.computeIfAbsent(member.unreadThrough(through), _ -> new ArrayList<>())
                        .add(member));
        alike.remove(List.<Segment>of());
        alike.forEach((segments, readers) -> scan(segments, readers, watermark));
        members.forEach(member -> member.expire(watermark));
    }

    private void recompute(StreamSummary member, long watermark) {
        try {
            StreamSummary.Update update = member.dropStale(raw.segments(), watermark);
            SheafException failure = update.segments().isEmpty()
                    ? null
                    : attempt(update.segments(), List.of(member), List.of(update))
                            .get(0);
            if (failure != null) {
                update.abandon();
                throw failure;
            }
            update.commit();
        } catch (SheafException e) {
            member.fail(e);
        }
    }

    /** Shared work may fail through any one reader's fault, so each reader that failed with others tries alone. */
    private void scan(List<Segment> segments, List<StreamSummary> readers, long watermark) {
        List<StreamSummary.Update> updates = readers.stream()
                .map(reader -> reader.new Update(segments, watermark))
                .toList();
        Map<Integer, SheafException> failures = attempt(segments, readers, updates);
        for (int i = 0; i < readers.size(); i++) {
            if (failures.containsKey(i)) {
                updates.get(i).abandon();
            } else {
                updates.get(i).commit();
            }
        }
        failures.forEach((position, cause) -> {
            if (readers.size() == 1) {
                readers.getFirst().fail(cause);
            } else {
                scan(segments, List.of(readers.get(position)), watermark);
            }
        });
    }

    private Map<Integer, SheafException> attempt(
            List<Segment> segments, List<StreamSummary> readers, List<StreamSummary.Update> updates) {
        executions++;
        TumblingWindows finest = Collections.min(readers, Comparator.comparing(StreamSummary::width))
                .windows();
        try {
            return context.run(Failures.guard(() -> {
                List<RunInput> inputs = raw.tables(segments).stream()
                        .map(table -> new RunInput(table, rowsScanned))
                        .toList();
                return IntStream.range(0, readers.size())
                        .mapToObj(i -> updates.get(i)
                                .job(readers.get(i).query().stream().read(inputs), finest))
                        .toList();
            }));
        } catch (SheafException e) {
            return IntStream.range(0, readers.size()).boxed().collect(Collectors.toMap(position -> position, _ -> e));
        }
    }
}
