package dev.sheaf.iceberg.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/**
 * Finds the delete files of a snapshot that apply to a data file. Immutable.
 *
 * <p>Deletes by position apply to the files of their own commit and of earlier ones, and a deletion vector replaces them
 * all. Deletes by equality apply only to earlier commits, in their own partition or, if they have none, in every one.
 */
final class DeleteIndex {
    private static final long BYTES_PER_FILE = 1500;

    private final Map<String, List<DeleteFile>> byDataFile = new HashMap<>();
    private final PartitionMap<List<DeleteFile>> byPartition;
    private final List<DeleteFile> global = new ArrayList<>();
    private final int count;

    DeleteIndex(Map<Integer, PartitionSpec> specs, List<DeleteFile> deletes) {
        byPartition = PartitionMap.create(specs);
        count = deletes.size();
        for (DeleteFile delete : deletes) {
            String dataFile = ContentFileUtil.referencedDataFileLocation(delete);
            if (dataFile != null) {
                byDataFile.computeIfAbsent(dataFile, _ -> new ArrayList<>()).add(delete);
            } else if (isByEquality(delete)
                    && Objects.requireNonNull(specs.get(delete.specId())).isUnpartitioned()) {
                global.add(delete);
            } else {
                byPartition
                        .computeIfAbsent(delete.specId(), delete.partition(), ArrayList::new)
                        .add(delete);
            }
        }
    }

    static boolean isByEquality(DeleteFile delete) {
        return delete.content() == FileContent.EQUALITY_DELETES;
    }

    List<DeleteFile> applyingTo(DataFile file) {
        if (count == 0) {
            return List.of();
        }
        List<DeleteFile> later = Stream.of(
                        byDataFile.get(file.location()), byPartition.get(file.specId(), file.partition()), global)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .filter(delete ->
                        delete.dataSequenceNumber() >= file.dataSequenceNumber() + (isByEquality(delete) ? 1 : 0))
                .toList();
        return later.stream().anyMatch(ContentFileUtil::isDV)
                ? later.stream()
                        .filter(delete -> isByEquality(delete) || ContentFileUtil.isDV(delete))
                        .toList()
                : later;
    }

    long heapBytes() {
        return BYTES_PER_FILE * count;
    }
}
