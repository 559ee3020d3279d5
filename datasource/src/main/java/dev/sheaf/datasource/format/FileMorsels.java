package dev.sheaf.datasource.format;

import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.storage.StoredFile;

/** The morsels of a table of files. None spans two files, so its rows can be given the columns of its file's path. */
public interface FileMorsels extends Morsels {
    StoredFile file(int morsel);
}
