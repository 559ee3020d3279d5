package dev.sheaf.datasource.format;

import dev.sheaf.datasource.prune.VisitOrder;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.ReadAhead;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What any format's pass over remote files needs to read ahead: who wants a file, and how soon they may stop. Thread-safe. */
public final class RemoteScan {
    /** The best part for each of a minimum and a maximum. */
    private static final int FIRST_PARTS_IF_RANKED = 2;

    private final ScanRequest request;
    private final ScanContext context;
    private volatile @Nullable Function<StoredFile, BitSet> readersByFile;

    public RemoteScan(ScanRequest request, ScanContext context) {
        this.request = request;
        this.context = context;
    }

    /** See {@link FileMorsels#restrictTo}. */
    public void restrictTo(Function<StoredFile, BitSet> readers) {
        readersByFile = readers;
    }

    /** The readers that still want rows, and may find some in the file. */
    public BitSet readersOf(StoredFile file) {
        var readers = new BitSet();
        for (int reader = 0; reader < request.readers().size(); reader++) {
            readers.set(reader, context.isAttached(reader));
        }
        Function<StoredFile, BitSet> restriction = readersByFile;
        if (restriction != null) {
            readers.and(restriction.apply(file));
        }
        return readers;
    }

    /** {@code file} is one of those that are read by requests. */
    public ReadAhead readAhead(StoredFile file, ReadAhead.Plan plan, int morsels) {
        int firstParts = request.readers().stream()
                .mapToInt(RemoteScan::firstParts)
                .max()
                .orElse(1);
        return new ReadAhead(file, plan, morsels, firstParts);
    }

    private static int firstParts(ScanReader reader) {
        if (reader.dynamicFilters().stream().anyMatch(target -> VisitOrder.hasPreference(target.filter()))) {
            return FIRST_PARTS_IF_RANKED;
        }
        return reader.limit() == ScanReader.ALL_ROWS ? ReadAhead.ALL_PARTS : 1;
    }

    /** Keeps a worker from fetching a morsel that those before it are likely to make needless. */
    public static void awaitDue(ReadAhead ahead, int morsel, ScanOutput output) {
        if (!ahead.isDue(morsel)) {
            output.awaitEarlierMorsels(() -> ahead.isDue(morsel));
        }
    }
}
