package dev.sheaf.datasource.csv.text;

/**
 * All that it takes to read a file's rows as text.
 *
 * @param width the number of columns
 * @param trailingDelimiters whether the file's habit is to end its rows with empty fields beyond the last column
 */
public record RowLayout(Dialect dialect, RowRules rules, int width, boolean trailingDelimiters) {}
