package dev.sheaf.s3;

import dev.sheaf.storage.ObjectStore;
import dev.sheaf.storage.RangeResponse;
import dev.sheaf.storage.Refusal;
import dev.sheaf.storage.Url;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** S3 under one secret. An object's version is its ETag, which listings give too. */
final class S3Store implements ObjectStore {
    static final Set<Integer> NOT_FOUND = Set.of(HttpURLConnection.HTTP_NOT_FOUND);

    private final S3Calls calls;

    S3Store(S3Calls calls) {
        this.calls = calls;
    }

    @Override
    public Optional<Entry> find(Url url) throws IOException {
        try {
            return calls.unless(
                            NOT_FOUND,
                            s3 -> s3.headObject(
                                    head -> head.bucket(url.authority()).key(url.key())))
                    .map(found -> entry(url.key(), found.contentLength(), found.lastModified(), found.eTag()));
        } catch (Refusal withoutReason) {
            // The answer to HEAD has no body, so only another request can tell expired keys from wrong ones.
            calls.call(s3 -> s3.getObject(
                            get(url).range(RangeResponse.header(0, 1)).build()))
                    .abort();
            throw withoutReason;
        }
    }

    private static GetObjectRequest.Builder get(Url url) {
        return GetObjectRequest.builder().bucket(url.authority()).key(url.key());
    }

    /** A listing's times are finer than a header's. */
    private static Entry entry(String key, @Nullable Long size, @Nullable Instant modified, @Nullable String tag) {
        return new Entry(
                key,
                Objects.requireNonNullElse(size, -1L),
                Objects.requireNonNullElse(modified, Instant.EPOCH).truncatedTo(ChronoUnit.SECONDS),
                version(tag),
                true);
    }

    /** Some stores leave the quotes out of their listings. */
    private static String version(@Nullable String tag) {
        return tag == null ? "" : tag.replace("\"", "");
    }

    @Override
    public Page list(Url prefix, boolean deep, @Nullable String page) throws IOException {
        ListObjectsV2Response listed = calls.call(s3 -> s3.listObjectsV2(list -> list.bucket(prefix.authority())
                .prefix(prefix.key())
                .delimiter(deep ? null : "/")
                // A key may have characters that XML cannot.
                .encodingType(EncodingType.URL)
                .continuationToken(page)));
        if (listed.isTruncated() == null) {
            throw new IOException("the answer is not a listing");
        }
        if (listed.isTruncated()
                && Objects.toString(listed.nextContinuationToken(), "").isEmpty()) {
            throw new Refusal("the store's listing breaks off without saying where to go on");
        }
        return new Page(
                listed.contents().stream()
                        .map(object -> entry(object.key(), object.size(), object.lastModified(), object.eTag()))
                        .toList(),
                listed.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
                listed.isTruncated() ? listed.nextContinuationToken() : null);
    }

    @Override
    public InputStream read(Url url, Entry version, long from, long to) throws IOException {
        GetObjectRequest request = get(url).range(version.hasRanges() ? RangeResponse.header(from, to) : null)
                .ifMatch(version.version().isEmpty() ? null : '"' + version.version() + '"')
                .build();
        ResponseInputStream<GetObjectResponse> stream = calls.unless(
                        Set.of(RangeResponse.NOT_SATISFIABLE), s3 -> s3.getObject(request))
                .orElseThrow(Refusal::changed);
        GetObjectResponse response = stream.response();
        return new RangeResponse(stream, Objects.requireNonNullElse(response.contentLength(), -1L), stream::abort)
                .seek(version, from, version(response.eTag()), response.contentRange());
    }

    @Override
    public Upload upload(Url url) {
        return new S3Upload(calls, url.authority(), url.key());
    }

    @Override
    public void delete(Url url) throws IOException {
        calls.unless(
                NOT_FOUND,
                s3 -> s3.deleteObject(delete -> delete.bucket(url.authority()).key(url.key())));
    }
}
