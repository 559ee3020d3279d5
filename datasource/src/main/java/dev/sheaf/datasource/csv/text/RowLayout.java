package dev.sheaf.datasource.csv.text;

/**
 * All that it takes to read a file's rows as text.
 *
 * @param width the number of columns
 * @param minWidth how many of them a row must have. The others have no name, and may be only trailing delimiters
 * @param trailingDelimiters whether the file's habit is to end its rows with empty fields beyond the last column
 * @param quotesByHabit whether the file quotes what needs no quotes, so that they say nothing about a field
 */
public record RowLayout(
        Dialect dialect, RowRules rules, int width, int minWidth, boolean trailingDelimiters, boolean quotesByHabit) {}
