package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolReaderExec;
import java.util.List;

/** Draws a physical plan as a Mermaid flowchart, in which rows flow upward from scans to queries. */
final class PlanDiagram {
    private final StringBuilder text = new StringBuilder("flowchart BT\n");
    private int operators;

    private PlanDiagram() {}

    static String of(PhysicalPlan plan, List<String> notes) {
        var diagram = new PlanDiagram();
        for (int ordinal = 0; ordinal < plan.spools().size(); ordinal++) {
            diagram.top(
                    "spool" + ordinal,
                    "SpoolExec #" + ordinal + " " + plan.spools().get(ordinal).label(),
                    plan.spools().get(ordinal).input());
        }
        for (int query = 1; query <= plan.roots().size(); query++) {
            diagram.top("query" + query, "Query " + query, plan.roots().get(query - 1));
        }
        for (int note = 0; note < notes.size(); note++) {
            diagram.box("note" + note, notes.get(note));
        }
        return diagram.text.toString();
    }

    private void top(String id, String label, Exec input) {
        box(id, label);
        arrow(draw(input), id);
    }

    private String draw(Exec exec) {
        String id = "op" + operators++;
        box(id, (exec.name() + " " + exec.describe()).strip());
        exec.inputs().forEach(input -> arrow(draw(input), id));
        if (exec instanceof SpoolReaderExec reader) {
            arrow("spool" + reader.ordinal(), id);
        }
        return id;
    }

    /** Labels hold names and literals from queries, so whatever Mermaid or HTML might act on becomes an entity. */
    private void box(String id, String label) {
        text.append("  ").append(id).append("[\"");
        label.codePoints().forEach(character -> {
            boolean startsLink = character == '(' && text.charAt(text.length() - 1) == ']';
            if (Character.isLetterOrDigit(character) || (!startsLink && " _.,=()[]'+-/".indexOf(character) >= 0)) {
                text.appendCodePoint(character);
            } else {
                text.append('#').append(character).append(';');
            }
        });
        text.append("\"]\n");
    }

    private void arrow(String from, String to) {
        text.append("  ").append(from).append(" --> ").append(to).append('\n');
    }
}
