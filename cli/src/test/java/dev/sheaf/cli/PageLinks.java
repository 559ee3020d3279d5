package dev.sheaf.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Follows the relative links of a Markdown file. */
final class PageLinks {
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?://)([^)#\\s]*)(?:#([^)\\s]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    private PageLinks() {}

    /** The targets whose file or heading does not exist. */
    static List<String> broken(Path page) throws IOException {
        var broken = new ArrayList<String>();
        for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
            Path file = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            String anchor = link.group(2);
            if (!Files.exists(file) || (anchor != null && !anchors(file).contains(anchor))) {
                broken.add(link.group(1) + (anchor == null ? "" : "#" + anchor));
            }
        }
        return broken;
    }

    /** As GitHub makes them: in lower case, without punctuation, and with hyphens for spaces. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }
}
