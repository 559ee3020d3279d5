package dev.sheaf.datasource.format;

import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.function.Function;

/** The morsels of a table of files. None spans two files, so its rows can be given the columns of its file's path. */
public interface FileMorsels extends Morsels {
    StoredFile file(int morsel);

    /** Says, before any morsel is read or fetched, how to tell which readers want a file. Any thread may ask that. */
    default void restrictTo(Function<StoredFile, BitSet> readers) {}
}
