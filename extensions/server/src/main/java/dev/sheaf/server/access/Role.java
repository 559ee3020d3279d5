package dev.sheaf.server.access;

/** What a token lets its bearer do. */
public enum Role {
    READER,
    WRITER
}
