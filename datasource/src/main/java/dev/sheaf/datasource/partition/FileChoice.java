package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** Which readers of one pass want each file, going by its path alone. The pass's workers share it. */
final class FileChoice {
    private final Map<StoredFile, Integer> zonesByFile = new HashMap<>();
    private final List<BitSet> leftByStaticFilters;
    private final ZoneFilter dynamicFilters;
    private final Set<Integer> skipped = ConcurrentHashMap.newKeySet();
    private final LongAdder filesSkipped;

    FileChoice(FileZones zones, ScanRequest request, ScanContext context) {
        leftByStaticFilters = request.readers().stream()
                .map(reader -> zones.leftBy(request.pruning() ? reader.filters() : List.of()))
                .toList();
        List<Admission> everything = Collections.nCopies(request.readers().size(), Admission.READ);
        dynamicFilters = new ZoneFilter(new ScanRequest(request.readers(), false), everything, zones, context);
        context.metrics().counter("files").add(zones.count());
        filesSkipped = context.metrics().counter("files_skipped");
        for (int zone = 0; zone < zones.count(); zone++) {
            zonesByFile.put(zones.files().get(zone), zone);
            countIfSkipped(zone, admitStatically(zone));
        }
    }

    int zoneOf(StoredFile file) {
        return Objects.requireNonNull(zonesByFile.get(file));
    }

    /** The readers that want the file now. */
    BitSet admit(int zone) {
        BitSet readers = admit(zone, bound -> bound.rowGroupsSkipped().increment());
        countIfSkipped(zone, readers);
        return readers;
    }

    /** The same, for one who looks ahead. It counts nothing. */
    BitSet peek(StoredFile file) {
        return admit(zoneOf(file), _ -> {});
    }

    private BitSet admit(int zone, Consumer<SharedBound> onSkip) {
        BitSet readers = admitStatically(zone);
        if (!readers.isEmpty()) {
            List<Admission> admissions = dynamicFilters.admit(zone, onSkip);
            for (int reader = 0; reader < admissions.size(); reader++) {
                readers.set(reader, readers.get(reader) && admissions.get(reader) instanceof Admission.Read);
            }
        }
        return readers;
    }

    private BitSet admitStatically(int zone) {
        var readers = new BitSet();
        for (int reader = 0; reader < leftByStaticFilters.size(); reader++) {
            readers.set(reader, leftByStaticFilters.get(reader).get(zone));
        }
        return readers;
    }

    private void countIfSkipped(int zone, BitSet readers) {
        if (readers.isEmpty() && skipped.add(zone)) {
            filesSkipped.increment();
        }
    }
}
