package dev.sheaf.exec.type;

/** What a type has beyond its kind, its digits and its children. */
public sealed interface TypeDetail permits Collation, EnumLabels {}
