package dev.sheaf.exec.regex;

import dev.sheaf.exec.text.Utf8;

/** The text that a matcher is working on: UTF-8 from {@code start} up to {@code end}. Places are offsets in the data. */
final class Subject {
    byte[] data = {};
    int start;
    int end;

    Neighbor before(int place) {
        return place == start ? Neighbor.EDGE : Neighbor.of(Byte.toUnsignedInt(data[place - 1]));
    }

    Neighbor after(int place) {
        return place == end ? Neighbor.EDGE : Neighbor.of(Byte.toUnsignedInt(data[place]));
    }

    int characterAt(int place) {
        return Utf8.codePointAt(data, place, end);
    }

    int next(int place) {
        return data[place] >= 0 ? place + 1 : Utf8.next(data, place, end);
    }

    int previous(int place) {
        return Utf8.previous(data, start, place);
    }
}
