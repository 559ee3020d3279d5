package dev.sheaf.s3;

import dev.sheaf.storage.ObjectStore;
import dev.sheaf.storage.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * A multipart upload, any of whose requests may have taken effect although its answer was lost. A lost start leaves an
 * upload of unknown id, which is sought out. After a lost completion, a mark on the object says whose it is.
 */
final class S3Upload implements ObjectStore.Upload {
    private static final String MARK = "sheaf-upload";
    private static final String CONTENT_TYPE = "application/octet-stream";

    private final S3Calls calls;
    private final String bucket;
    private final String key;
    private final String mark = UUID.randomUUID().toString();
    private final SortedMap<Integer, CompletedPart> parts = new TreeMap<>();
    private @Nullable String id;
    private boolean mayHaveStray;
    private boolean mayBeComplete;

    S3Upload(S3Calls calls, String bucket, String key) {
        this.calls = calls;
        this.bucket = bucket;
        this.key = key;
    }

    @Override
    public void send(int part, byte[] bytes, int length) throws IOException {
        RequestBody body =
                RequestBody.fromContentProvider(() -> new ByteArrayInputStream(bytes, 0, length), length, CONTENT_TYPE);
        String tag = calls.call(s3 -> s3.uploadPart(
                        upload -> upload.bucket(bucket).key(key).uploadId(id).partNumber(part), body))
                .eTag();
        parts.put(part, CompletedPart.builder().partNumber(part).eTag(tag).build());
    }

    @Override
    public void start() throws IOException {
        abortStrays();
        mayHaveStray = true;
        try {
            id = calls.call(s3 -> s3.createMultipartUpload(create -> create.bucket(bucket)
                            .key(key)
                            .contentType(CONTENT_TYPE)
                            .metadata(Map.of(MARK, mark))))
                    .uploadId();
        } catch (Refusal e) {
            mayHaveStray = false;
            throw e;
        }
        if (id == null) {
            throw new IOException("the answer names no upload");
        }
        mayHaveStray = false;
    }

    /** Another writer's upload to the same key has parts, except in its first moment. */
    private void abortStrays() throws IOException {
        if (!mayHaveStray) {
            return;
        }
        try {
            for (MultipartUpload open : calls.call(s3 ->
                            s3.listMultipartUploads(list -> list.bucket(bucket).prefix(key)))
                    .uploads()) {
                if (open.key().equals(key) && !hasParts(open.uploadId())) {
                    abort(open.uploadId());
                }
            }
        } catch (Refusal _) {
            // Listing uploads is a permission of its own, and one without parts holds no data.
        }
        mayHaveStray = false;
    }

    private boolean hasParts(String upload) throws IOException {
        return calls.unless(
                        S3Store.NOT_FOUND,
                        s3 -> s3.listParts(list -> list.bucket(bucket).key(key).uploadId(upload)))
                .filter(listed -> !listed.parts().isEmpty())
                .isPresent();
    }

    @Override
    public void complete() throws IOException {
        mayBeComplete = true;
        boolean isAnswered = calls.unless(
                        S3Store.NOT_FOUND,
                        s3 -> s3.completeMultipartUpload(complete -> complete.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts.values()))))
                // The status comes before the outcome, so a body that stops early is no success.
                .filter(answer -> answer.eTag() != null)
                .isPresent();
        if (!isAnswered && !isComplete()) {
            throw new IOException("the store has not completed the upload");
        }
    }

    @Override
    public boolean abort() throws IOException {
        abortStrays();
        if (id != null) {
            abort(id);
        }
        return !(mayBeComplete && isComplete());
    }

    private void abort(String upload) throws IOException {
        calls.unless(
                S3Store.NOT_FOUND,
                s3 -> s3.abortMultipartUpload(
                        abort -> abort.bucket(bucket).key(key).uploadId(upload)));
    }

    private boolean isComplete() throws IOException {
        return calls.unless(
                        S3Store.NOT_FOUND,
                        s3 -> s3.headObject(head -> head.bucket(bucket).key(key)))
                .filter(found -> found.metadata().containsValue(mark))
                .isPresent();
    }
}
