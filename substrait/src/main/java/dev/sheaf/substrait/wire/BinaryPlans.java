package dev.sheaf.substrait.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import io.substrait.proto.Plan;

/** Parses protobuf's binary form. */
public final class BinaryPlans {
    private BinaryPlans() {}

    public static Plan parse(byte[] bytes) {
        return parse(Plan.parser(), ByteString.copyFrom(bytes));
    }

    static <T> T parse(Parser<T> parser, ByteString bytes) {
        CodedInputStream input = bytes.newCodedInput();
        // Protobuf's own limit of 100 messages is a mere 33 operators.
        input.setRecursionLimit(Messages.MAX_DEPTH);
        try {
            return parser.parseFrom(input);
        } catch (InvalidProtocolBufferException e) {
            throw new SheafException(ErrorKind.SYNTAX, "The bytes are not a Substrait plan: " + e.getMessage(), e);
        }
    }
}
