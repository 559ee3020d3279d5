package dev.sheaf.exec.function;

import java.util.List;

/**
 * What the function reference says of one function.
 *
 * @param names the name, and then its aliases
 * @param meaning one line of Markdown
 */
public record Synopsis(List<String> names, String parameters, String result, String meaning) {}
