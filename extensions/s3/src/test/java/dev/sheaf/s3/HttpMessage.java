package dev.sheaf.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.SortedMap;
import java.util.TreeMap;

/** A request or a response of HTTP/1.1, whole. {@code line} is its first. */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public record HttpMessage(String line, SortedMap<String, String> headers, byte[] body) {
    private static final String LENGTH = "Content-Length";

    public static HttpMessage response(int status, String body) {
        return new HttpMessage("HTTP/1.1 " + status + " Injected", new TreeMap<>(), new byte[0])
                .withBody(body.getBytes(ISO_8859_1));
    }

    /** As S3 words an error. */
    public static HttpMessage error(int status, String code, String message) {
        return response(status, "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>");
    }

    static HttpMessage read(InputStream in, boolean hasBody) throws IOException {
        String line = readLine(in);
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        for (String header = readLine(in); !header.isEmpty(); header = readLine(in)) {
            String[] parts = header.split(":", 2);
            headers.put(parts[0], parts[1].strip());
        }
        if (!hasBody || headers.remove("Transfer-Encoding") == null) {
            int length = hasBody ? Integer.parseInt(headers.getOrDefault(LENGTH, "0")) : 0;
            return new HttpMessage(line, headers, readExactly(in, length));
        }
        var body = new ByteArrayOutputStream();
        for (int size = -1; size != 0; readLine(in)) {
            size = Integer.parseInt(readLine(in), 16);
            body.write(readExactly(in, size));
        }
        return new HttpMessage(line, headers, new byte[0]).withBody(body.toByteArray());
    }

    static HttpMessage readRequest(InputStream in, OutputStream out) throws IOException {
        HttpMessage head = read(in, false);
        if (head.headers.remove("Expect") != null) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
        }
        return new HttpMessage(
                head.line, head.headers, readExactly(in, Integer.parseInt(head.headers.getOrDefault(LENGTH, "0"))));
    }

    private static byte[] readExactly(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private static String readLine(InputStream in) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    /** Without a {@code value}, it removes the header. */
    public HttpMessage with(String header, String value) {
        var changed = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        changed.putAll(headers);
        changed.compute(header, (_, _) -> value);
        return new HttpMessage(line, changed, body);
    }

    public HttpMessage withBody(byte[] other) {
        return new HttpMessage(line, headers, other).with(LENGTH, String.valueOf(other.length));
    }

    void write(OutputStream out, int bodyBytes) throws IOException {
        var head = new StringBuilder(line).append("\r\n");
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        out.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
        out.write(body, 0, bodyBytes);
    }
}
