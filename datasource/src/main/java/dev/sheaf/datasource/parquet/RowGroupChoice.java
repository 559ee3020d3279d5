package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Which row groups one pass visits, in what order, and for which of its readers. */
final class RowGroupChoice {
    record Candidate(TableFile file, int index) {}

    private final List<Candidate> candidates = new ArrayList<>();
    private final List<Admission> everyReader;

    RowGroupChoice(TableLayout layout, ScanRequest request) {
        for (TableFile file : layout.files()) {
            for (int index = 0; index < file.footer().rowGroups().size(); index++) {
                if (file.footer().rowGroups().get(index).getNum_rows() > 0) {
                    candidates.add(new Candidate(file, index));
                }
            }
        }
        everyReader = Collections.nCopies(request.readers().size(), Admission.READ);
    }

    int count() {
        return candidates.size();
    }

    Candidate get(int morsel) {
        return candidates.get(morsel);
    }

    /** Decided just before the row group is read, with one entry for each reader. */
    List<Admission> admissions(int morsel) {
        Objects.checkIndex(morsel, count());
        return everyReader;
    }
}
