package dev.sheaf.exec.regex;

import java.util.Arrays;
import java.util.List;

/** A pattern as a nondeterministic automaton over characters, by Thompson's construction. It is immutable once built. */
final class Program {
    private static final Instruction ACCEPT = new Instruction.Accept();

    private final boolean isBackward;
    private final int entry;
    private final int searchEntry;
    private Instruction[] instructions = new Instruction[16];
    private int size;

    /** A backward program matches the same texts from their last character to their first. */
    Program(Node tree, boolean isBackward) {
        this.isBackward = isBackward;
        entry = compile(tree, add(ACCEPT));
        searchEntry = compile(new Node.Repeat(new Node.OneOf(CharSet.ALL), 0, Node.Repeat.UNBOUNDED, false), entry);
    }

    /** Where to begin for a match that starts at once. */
    int entry() {
        return entry;
    }

    /** Where to begin for a match that starts anywhere, the earlier the better. */
    int searchEntry() {
        return searchEntry;
    }

    int size() {
        return size;
    }

    Instruction get(int index) {
        return instructions[index];
    }

    private int add(Instruction instruction) {
        if (size == instructions.length) {
            instructions = Arrays.copyOf(instructions, 2 * size);
        }
        instructions[size] = instruction;
        return size++;
    }

    /** Adds what matches {@code node} and then goes on at {@code next}, and returns where that begins. */
    private int compile(Node node, int next) {
        return switch (node) {
            case Node.OneOf(CharSet characters) -> add(new Instruction.Consume(characters, next));
            case Assertion assertion -> add(new Instruction.Check(isBackward ? assertion.mirrored() : assertion, next));
            case Node.Group(int number, Node body) -> {
                int close = add(new Instruction.Save(2 * number + 1, next));
                yield add(new Instruction.Save(2 * number, compile(body, close)));
            }
            case Node.Sequence(List<Node> parts) -> {
                int rest = next;
                for (Node part : isBackward ? parts : parts.reversed()) {
                    rest = compile(part, rest);
                }
                yield rest;
            }
            case Node.Choice(List<Node> options) -> {
                int others = compile(options.getLast(), next);
                for (int i = options.size() - 2; i >= 0; i--) {
                    others = add(new Instruction.Split(compile(options.get(i), next), others));
                }
                yield others;
            }
            case Node.Repeat repeat ->
                repeat.most() == Node.Repeat.UNBOUNDED ? compileUnbounded(repeat, next) : compileBounded(repeat, next);
        };
    }

    /** {@code x{2,4}} is {@code xx(x(x)?)?}. */
    private int compileBounded(Node.Repeat repeat, int next) {
        int optional = next;
        for (int i = repeat.least(); i < repeat.most(); i++) {
            optional = add(split(repeat, compile(repeat.body(), optional), next));
        }
        return compileCopies(repeat.body(), repeat.least(), optional);
    }

    private int compileUnbounded(Node.Repeat repeat, int next) {
        if (repeat.isGreedy() && repeat.body() instanceof Node.OneOf(CharSet characters)) {
            return compileCopies(repeat.body(), repeat.least(), add(new Instruction.Run(characters, next)));
        }
        int loop = add(ACCEPT);
        int body = compile(repeat.body(), loop);
        instructions[loop] = split(repeat, body, next);
        if (repeat.least() > 0) {
            return compileCopies(repeat.body(), repeat.least() - 1, body);
        }
        // No way passes an instruction twice at one place, so an empty first round needs an entry apart from the loop.
        return repeat.body().canBeEmpty() ? add(split(repeat, body, next)) : loop;
    }

    private int compileCopies(Node node, int count, int next) {
        int rest = next;
        for (int i = 0; i < count; i++) {
            rest = compile(node, rest);
        }
        return rest;
    }

    private static Instruction split(Node.Repeat repeat, int again, int onward) {
        return repeat.isGreedy() ? new Instruction.Split(again, onward) : new Instruction.Split(onward, again);
    }
}
