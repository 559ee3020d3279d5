package dev.sheaf.exec.type;

/** A named column of a table or a result. */
public record Field(String name, DataType type) {}
