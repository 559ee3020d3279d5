package dev.sheaf.datasource.dataset;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import org.apache.arrow.memory.ArrowBuf;

/** Checks that Arrow Dataset can be used. It must not name that library's classes, which may be absent. */
final class DatasetLibrary {
    private static final String LOADER = "org.apache.arrow.dataset.jni.JniLoader";

    private DatasetLibrary() {}

    /** Fails with all that must be added for reading ORC. */
    static void require() {
        var missing = new ArrayList<String>();
        if (!isPresent()) {
            missing.add("the dependency org.apache.arrow:arrow-dataset:20.0.0");
        }
        Module arrow = ArrowBuf.class.getModule();
        if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
            missing.add("the JVM flag --add-opens=java.base/java.nio=" + (arrow.isNamed() ? arrow.getName() + "," : "")
                    + "ALL-UNNAMED");
        }
        if (!missing.isEmpty()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "Reading ORC needs Arrow Dataset: add " + String.join(" and ", missing));
        }
    }

    private static boolean isPresent() {
        try {
            Class.forName(LOADER, false, DatasetLibrary.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
