package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.iceberg.write.Drafts;
import dev.sheaf.iceberg.write.NewFiles;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * How the tables of one catalog reach their files.
 *
 * @param mark is part of the name of each file that is written
 * @param archive for a table's UUID, its snapshots that can still be read but are no longer in its metadata
 */
public record Warehouse(
        DurableCatalog.Host host,
        IcebergReader reader,
        Drafts drafts,
        String mark,
        Function<String, List<Snapshot>> archive) {
    /** The caller closes it. */
    public NewFiles newFiles(TableMetadata table) {
        return new NewFiles(reader.resolve(table.location()).replaceFirst("/+$", ""), mark, reader.io(), drafts);
    }
}
