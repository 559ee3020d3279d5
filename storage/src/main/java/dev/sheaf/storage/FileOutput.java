package dev.sheaf.storage;

import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.OutputStream;

/** A file that appears whole when it is published, and otherwise not at all. For one thread at a time. */
public interface FileOutput {
    String location();

    /** Starts the draft. Closing the stream does not publish it. */
    OutputStream create() throws IOException;

    /** Takes the place of any file of that name. The stream has been closed. */
    void publish() throws IOException;

    /** Removes the draft, if it has not been published. */
    void discard() throws IOException;

    default SheafException failure(IOException cause) {
        return FileErrors.of("Cannot write " + location(), cause);
    }
}
