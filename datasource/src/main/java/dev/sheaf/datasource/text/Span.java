package dev.sheaf.datasource.text;

/** Where a run of whole records lies in a file's text. */
public record Span(long offset, int length) {}
