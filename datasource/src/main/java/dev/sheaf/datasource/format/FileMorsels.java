package dev.sheaf.datasource.format;

import dev.sheaf.datasource.storage.StoredFile;
import dev.sheaf.physical.scan.Morsels;

/** The morsels of a table of files. None spans two files, so its rows can be given the columns of its file's path. */
public interface FileMorsels extends Morsels {
    StoredFile file(int morsel);
}
