package dev.sheaf.benchmarks.comparison;

import java.util.List;
import java.util.Locale;

/** Draws each workload's share of DuckDB's time as a bar, in SVG. It has its own background, to suit dark pages too. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int BARS_LEFT = 270;
    private static final int BARS_WIDTH = 430;
    private static final int BARS_TOP = 64;
    private static final int ROW_HEIGHT = 28;
    private static final int FOOT_HEIGHT = 36;

    private Chart() {}

    static String of(List<Measurement> measurements, String caption) {
        double longest = Math.max(
                1, measurements.stream().mapToDouble(Measurement::share).max().orElse(1));
        int headings = (int)
                measurements.stream().map(each -> each.trial().cache).distinct().count();
        int bottom = BARS_TOP + ROW_HEIGHT * (measurements.size() + headings);
        int parity = BARS_LEFT + (int) Math.round(BARS_WIDTH / longest);
        var svg = new StringBuilder(String.format(
                Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
                font-family="sans-serif" font-size="13" fill="#1f2328">
                <rect width="%1$d" height="%2$d" rx="6" fill="#ffffff"/>
                <text x="16" y="28" font-size="16" font-weight="bold">Sheaf's time as a share of DuckDB's: shorter is faster</text>
                <path d="M%3$d %4$dV%5$d" stroke="#59636e" stroke-dasharray="4 3"/>
                <text x="%3$d" y="%4$d" dy="-5" text-anchor="middle" fill="#59636e">DuckDB</text>
                <text x="16" y="%5$d" dy="22" font-size="11" fill="#59636e">%6$s</text>
                """, WIDTH, bottom + FOOT_HEIGHT, parity, BARS_TOP - 4, bottom, escaped(caption)));
        int row = 0;
        Trial.Cache section = null;
        for (Measurement each : measurements) {
            if (each.trial().cache != section) {
                section = each.trial().cache;
                svg.append("<text x=\"16\" y=\"" + (BARS_TOP + ROW_HEIGHT * row++)
                        + "\" dy=\"17\" font-weight=\"bold\">" + section.title + "</text>\n");
            }
            svg.append(String.format(
                    Locale.ROOT,
                    """
                    <g transform="translate(%d %d)">
                      <text x="-10" y="15" text-anchor="end">%s</text>
                      <rect width="%4$.1f" height="20" fill="%5$s"/>
                      <text x="%4$.1f" dx="6" y="15">%6$s</text>
                    </g>
                    """,
                    BARS_LEFT,
                    BARS_TOP + ROW_HEIGHT * row++,
                    escaped(each.title()),
                    BARS_WIDTH * each.share() / longest,
                    each.share() <= 1 ? "#2f6fba" : "#c8553d",
                    Report.ratio(each.share())));
        }
        return svg + "</svg>\n";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
