package dev.sheaf.iceberg.commit;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.iceberg.read.IcebergFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Chooses the files to merge. Only neighbours within a partition are, so rows keep their order, and files their narrow bounds.
 *
 * <p>Unasked, files are merged once there are {@value #ENOUGH_FILES} of them and none is more than a third of their sum. A
 * row is so rewritten only when its file triples: of the sizes {@code 90 20 1 1 ... 1}, the sixteen ones become one file,
 * and the 90 waits until its followers add up to 180.
 *
 * @param targetBytes the most that is merged into one file
 * @param isThorough merges any two small files, and any with a deleted row
 */
public record MergePolicy(long targetBytes, boolean isThorough) {
    static final int ENOUGH_FILES = 16;
    private static final long LARGEST_TARGET = 128 << 20;
    private static final int TARGET_SHARE_OF_FREE_MEMORY = 16;
    private static final int SMALL_SHARE_OF_TARGET = 4;
    private static final int GROWTH = 3;

    /** Opening a file costs as much as reading about this, so smaller ones all count the same. */
    private static final long LEAST_BYTES = 64 << 10;

    private static final long DELETED_ROWS_WORTH_A_MERGE = 10_000;

    /** For OPTIMIZE. */
    public static final MergePolicy THOROUGH = new MergePolicy(LARGEST_TARGET, true);

    /** It leaves the memory to queries. */
    public static MergePolicy unasked(MemoryBudget budget) {
        long free = Math.max(budget.limit() - budget.used(), 0);
        return new MergePolicy(Math.min(LARGEST_TARGET, free / TARGET_SHARE_OF_FREE_MEMORY), false);
    }

    /** What is to be merged in one commit: some groups of files, each of which becomes one file. Empty if nothing is. */
    List<List<IcebergFile>> next(StoredTable table) {
        if (!isThorough && !mayHaveWork(table.metadata())) {
            return List.of();
        }
        var partitions = PartitionMap.<List<IcebergFile>>create(table.metadata().specsById());
        for (IcebergFile file : table.files()) {
            DataFile data = file.dataFile();
            partitions
                    .computeIfAbsent(data.specId(), data.partition(), ArrayList::new)
                    .add(file);
        }
        var chosen = new ArrayList<List<IcebergFile>>();
        long bytes = 0;
        for (List<IcebergFile> files : partitions.values()) {
            List<IcebergFile> group = firstGroup(files);
            if (!group.isEmpty() && bytes < targetBytes) {
                chosen.add(group);
                bytes += group.stream().mapToLong(MergePolicy::weight).sum();
            }
        }
        return chosen;
    }

    /** It reads no manifest. Without row lineage, a merge could make a user's transaction fail. */
    private static boolean mayHaveWork(TableMetadata table) {
        if (table.currentSnapshot() == null || table.currentSnapshot().firstRowId() == null) {
            return false;
        }
        Map<String, String> totals = table.currentSnapshot().summary();
        return PropertyUtil.propertyAsLong(totals, SnapshotSummary.TOTAL_DATA_FILES_PROP, ENOUGH_FILES) >= ENOUGH_FILES
                || PropertyUtil.propertyAsLong(totals, SnapshotSummary.TOTAL_POS_DELETES_PROP, 0)
                        >= DELETED_ROWS_WORTH_A_MERGE;
    }

    private List<IcebergFile> firstGroup(List<IcebergFile> files) {
        for (int start = 0; start < files.size(); ) {
            int end = start;
            while (end < files.size() && weight(files.get(end)) < targetBytes / SMALL_SHARE_OF_TARGET) {
                end++;
            }
            List<IcebergFile> group = upToTarget(worthMerging(files.subList(start, end)));
            if (group.size() > 1) {
                return group;
            }
            start = end + 1;
        }
        return files.stream().filter(this::isWasteful).limit(1).toList();
    }

    /** The longest end of a run of small files that is. */
    private List<IcebergFile> worthMerging(List<IcebergFile> run) {
        int first = isThorough ? 0 : run.size();
        long sum = 0;
        long largest = 0;
        for (int i = run.size() - 1; i >= 0 && !isThorough; i--) {
            sum += weight(run.get(i));
            largest = Math.max(largest, weight(run.get(i)));
            if (run.size() - i >= ENOUGH_FILES && GROWTH * largest <= sum) {
                first = i;
            }
        }
        return run.subList(first, run.size());
    }

    private List<IcebergFile> upToTarget(List<IcebergFile> files) {
        int count = 0;
        for (long sum = 0; count < files.size() && sum + weight(files.get(count)) <= targetBytes; count++) {
            sum += weight(files.get(count));
        }
        return files.subList(0, count);
    }

    private boolean isWasteful(IcebergFile file) {
        return isThorough
                ? !file.deletedRows().isEmpty()
                : deleted(file) >= Math.max(DELETED_ROWS_WORTH_A_MERGE, file.rowCount() / 2);
    }

    /** About the bytes of its live rows. */
    private static long weight(IcebergFile file) {
        double live = 1 - (double) deleted(file) / Math.max(file.rowCount(), 1);
        return Math.max(LEAST_BYTES, (long) (live * (double) file.dataFile().fileSizeInBytes()));
    }

    /** As far as the manifests tell. */
    private static long deleted(IcebergFile file) {
        return file.deleteFiles().stream()
                .filter(ContentFileUtil::isFileScoped)
                .mapToLong(DeleteFile::recordCount)
                .sum();
    }
}
