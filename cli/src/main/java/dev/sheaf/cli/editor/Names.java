package dev.sheaf.cli.editor;

import java.util.List;

/** What the editor can complete, besides keywords. Asked anew at each Tab. */
public interface Names {
    /** With their dots. */
    List<String> commands();

    List<String> tables();

    /** Empty if the table cannot be read. */
    List<String> columns(String table);

    List<String> functions();
}
