package dev.sheaf.datasource.listed;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A Parquet file, as one version of a table lists it. */
public interface ListedFile extends ListedRows {
    /** The file as it is now. Fails if it is missing, or the session may not read it. */
    StoredFile locate();

    /** If the log gives a column one value for the whole file, that, which overrides whatever the file stores. */
    @Nullable
    Scalar constant(ListedField column);

    /** By their positions from 0. Finding them may take reads. Nobody writes to the set. */
    BitSet deletedRows();
}
