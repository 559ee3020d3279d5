package dev.sheaf.delta;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.TableLog;
import java.util.List;

/** Opens a Delta table by its folder. */
public final class DeltaFormat implements LogFormat {
    @Override
    public TableLog log() {
        return TableLog.DELTA;
    }

    @Override
    public Table open(ListedTables tables, String location, ReadOptions options) {
        options.requireAmong("Delta", List.of());
        return new DeltaHistory(new DeltaFolder(tables, location)).current();
    }
}
