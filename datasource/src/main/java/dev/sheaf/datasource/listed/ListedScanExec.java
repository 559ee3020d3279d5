package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses the files of a listed table when a pass starts, and so with its join filters too, and scans them as Parquet. */
record ListedScanExec(ListedVersion version, ListedColumns columns, ScanRequest request, boolean startsEarly)
        implements ScanExec {
    @Override
    public String describe() {
        int files = version.files().count();
        return files == 1 ? version.name() : version.name() + " (" + files + " files)";
    }

    @Override
    public Morsels start(ScanContext context) {
        List<List<BoundExpr>> filters = request.readers().stream()
                .map(reader -> request.pruning() ? reader.filters() : List.<BoundExpr>of())
                .toList();
        List<FileIndex.Entry> left = version.files().choose(filters, columns).left();
        List<Admission> everything = Collections.nCopies(filters.size(), Admission.READ);
        var byJoins = new ZoneFilter(request, everything, FileIndex.zones(left, columns), context);
        List<FileIndex.Entry> wanted = IntStream.range(0, left.size())
                .filter(file -> ZoneFilter.isRead(
                        byJoins.admit(file, bound -> bound.rowGroupsSkipped().increment())))
                .mapToObj(left::get)
                .toList();
        List<FileIndex.Entry> chosen = new FirstFiles(version, columns, wanted).enoughFor(request);
        context.metrics().counter("files").add(version.files().count());
        context.metrics().counter("files_skipped").add((long) version.files().count() - chosen.size());
        return version.open(chosen, columns).scan(request).start(context);
    }
}
