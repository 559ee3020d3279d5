package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the files after which every reader has reached its limit, so that the footers of the others need not be read. Only
 * a file of which the log proves that all rows pass a reader's filters counts toward that reader's limit.
 */
record FirstFiles(ListedVersion version, ListedColumns columns, List<FileIndex.Entry> files) {
    private static final int MOST_OPENED = 4;

    List<FileIndex.Entry> enoughFor(ScanRequest request) {
        if (request.readers().stream()
                .anyMatch(reader -> reader.limit() == ScanReader.ALL_ROWS
                        || !reader.dynamicFilters().isEmpty()
                        || !(request.pruning() || reader.filters().isEmpty()))) {
            return files;
        }
        return files.subList(
                0, request.readers().stream().mapToInt(this::countFor).max().orElse(0));
    }

    private int countFor(ScanReader reader) {
        Admission[] admissions = ZoneFilter.judge(reader.filters(), Admission.READ, FileIndex.zones(files, columns));
        long rows = 0;
        int count = 0;
        // Files that the log does not count are opened one at a time, which pays only for a few.
        for (int opened = 0; count < files.size() && rows < reader.limit(); count++) {
            if (admissions[count] instanceof Admission.Read(BitSet proven)
                    && proven.cardinality() == reader.filters().size()) {
                ListedFile file = files.get(count).file();
                if (file.rowCount() != ListedRows.UNCOUNTED) {
                    rows += file.rowCount() - file.deletedRows().cardinality();
                } else if (opened++ < MOST_OPENED) {
                    rows += version.open(List.of(files.get(count)), columns)
                            .exactRowCount()
                            .orElse(0);
                }
            }
        }
        return count;
    }
}
