package dev.sheaf.storage;

import java.util.List;
import java.util.Optional;

/** Partitioned output, of which nothing shows until it is published. For one thread at a time. */
public interface FolderOutput extends AutoCloseable {
    String location();

    /** One of the partitions' files that the table has now, relative to it. */
    Optional<String> sampleFile();

    /** The next file of a partition, given the names of its folders from the outermost in. */
    FileOutput newFile(List<String> partition, String extension);

    /** A file that is started and never finished. */
    FileOutput scratchFile();

    void publish();

    /** Removes whatever has not been published. */
    @Override
    void close();
}
