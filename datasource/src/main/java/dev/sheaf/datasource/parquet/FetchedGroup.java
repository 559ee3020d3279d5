package dev.sheaf.datasource.parquet;

import dev.sheaf.physical.scan.Admission;
import dev.sheaf.storage.ByteRange;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * What planning the requests for a remote row group found out, so that its worker reads nothing else.
 *
 * @param admissions what its bloom filters leave
 * @param indexes its page indexes, as far as they were fetched
 * @param whole the fields whose chunks are fetched
 * @param partial the fields of whose chunks only the wanted pages are fetched
 */
record FetchedGroup(
        List<Admission> admissions,
        Map<ByteRange, byte[]> indexes,
        boolean hasPageIndexes,
        BitSet whole,
        BitSet partial) {

    /** Keeps the later, and perhaps narrower, verdict for each reader that the bloom filters have not ruled out. */
    void narrow(List<Admission> latest) {
        for (int reader = 0; reader < latest.size(); reader++) {
            if (admissions.get(reader) instanceof Admission.Skip) {
                latest.set(reader, Admission.SKIP);
            }
        }
    }
}
