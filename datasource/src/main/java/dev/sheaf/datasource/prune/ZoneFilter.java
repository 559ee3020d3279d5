package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for each reader of a scan, what it wants of each zone. Static filters are judged once, and dynamic filters
 * each time that a zone is asked about. Immutable, and so shared by the scan's workers.
 */
public final class ZoneFilter {
    /** A reader's dynamic filter, ready to be checked. */
    record Dynamic(DynamicFilter filter, SharedBound bound, TargetBounds bounds) {}

    private final Admission[][] byStatistics;
    private final List<List<Dynamic>> dynamic = new ArrayList<>();

    /** @param known for each reader, what already holds for all of the zones */
    public ZoneFilter(ScanRequest request, List<Admission> known, Zones zones, ScanContext context) {
        byStatistics = new Admission[known.size()][];
        for (int i = 0; i < byStatistics.length; i++) {
            ScanReader reader = request.readers().get(i);
            byStatistics[i] = judge(request.pruning() ? reader.filters() : List.of(), known.get(i), zones);
            List<Dynamic> filters = new ArrayList<>();
            if (known.get(i) instanceof Admission.Read) {
                for (FilterTarget target : reader.dynamicFilters()) {
                    filters.add(new Dynamic(
                            target.filter(), context.bound(target.filter()), new TargetBounds(target, zones)));
                }
            }
            dynamic.add(filters);
        }
    }

    /** What the conjuncts {@code filters} leave of each zone, beyond what is {@code known} of them all. */
    public static Admission[] judge(List<BoundExpr> filters, Admission known, Zones zones) {
        var admissions = new Admission[zones.count()];
        Arrays.fill(admissions, known);
        if (known instanceof Admission.Read(BitSet proven)) {
            for (int i = proven.nextClearBit(0); i < filters.size(); i = proven.nextClearBit(i + 1)) {
                Verdict[] verdicts = Verdict.of(filters.get(i), zones);
                for (int zone = 0; zone < admissions.length; zone++) {
                    admissions[zone] = narrow(admissions[zone], i, verdicts[zone]);
                }
            }
        }
        return admissions;
    }

    private static Admission narrow(Admission admission, int filter, Verdict verdict) {
        if (verdict == Verdict.EVERY_ROW && admission instanceof Admission.Read(BitSet proven)) {
            BitSet more = (BitSet) proven.clone();
            more.set(filter);
            return new Admission.Read(more);
        }
        return verdict == Verdict.NO_ROW ? Admission.SKIP : admission;
    }

    /** Whether any reader has a {@link Admission.Read}. */
    public static boolean isRead(List<Admission> admissions) {
        for (Admission admission : admissions) {
            if (admission instanceof Admission.Read) {
                return true;
            }
        }
        return false;
    }

    /**
     * What each reader wants of a zone now.
     *
     * @param onSkip told of each dynamic filter that spares a reader the zone
     */
    public List<Admission> admit(int zone, Consumer<SharedBound> onSkip) {
        List<Admission> admissions = new ArrayList<>(byStatistics.length);
        for (int reader = 0; reader < byStatistics.length; reader++) {
            SharedBound refusing = passesStatics(reader, zone) ? firstRefusing(reader, zone) : null;
            if (refusing != null) {
                onSkip.accept(refusing);
            }
            admissions.add(refusing == null ? byStatistics[reader][zone] : Admission.SKIP);
        }
        return admissions;
    }

    private @Nullable SharedBound firstRefusing(int reader, int zone) {
        for (Dynamic filter : dynamic.get(reader)) {
            if (!filter.bounds().wants(zone, filter.bound().domains())) {
                return filter.bound();
            }
        }
        return null;
    }

    int readerCount() {
        return byStatistics.length;
    }

    boolean passesStatics(int reader, int zone) {
        return byStatistics[reader][zone] instanceof Admission.Read;
    }

    List<Dynamic> dynamicFilters(int reader) {
        return dynamic.get(reader);
    }
}
