package dev.raylake.storage.internal.cloud;

import static java.util.stream.Collectors.toSet;

import dev.raylake.api.Actor;
import dev.raylake.storage.internal.SignableRequest;
import dev.raylake.storage.internal.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Target;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * A bucket of S3, or of a store that speaks its protocol.
 *
 * @param usesCrc32 whether uploads carry a CRC32 instead of an MD5. CRC32 is faster, and directory
 *     buckets need it, but other stores may check only MD5
 */
record S3Store(
    S3Client client,
    String bucket,
    S3Encryption encryption,
    boolean usesCrc32,
    boolean catalogSigns)
    implements ObjectStore {
  private static final SdkHttpClient HTTP =
      Apache5HttpClient.builder().maxConnections(4 * Transfer.MAX_RUNNING).build();

  /**
   * The SDK asks for leave before it sends any body, which costs a small one a second round trip.
   */
  private static final class SmallBodiesAtOnce implements ExecutionInterceptor {
    private static final long SMALL = 1 << 20;

    @Override
    public SdkHttpRequest modifyHttpRequest(
        Context.ModifyHttpRequest call, ExecutionAttributes attributes) {
      boolean small =
          call.requestBody()
              .flatMap(RequestBody::optionalContentLength)
              .filter(length -> length <= SMALL)
              .isPresent();
      return small
          ? call.httpRequest().copy(request -> request.removeHeader("Expect"))
          : call.httpRequest();
    }
  }

  static ObjectStore connect(
      String bucket,
      Map<String, String> options,
      @Nullable Actor<SignableRequest, SignableRequest> signer) {
    Optional<String> endpoint =
        setting(options, "s3.endpoint", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
    if (endpoint.filter(url -> url.startsWith("http:")).isPresent()
        && "false".equalsIgnoreCase(options.get("s3.allow-http"))) {
      throw new IllegalArgumentException("the endpoint uses http, and AWS_ALLOW_HTTP is false");
    }
    boolean pathStyle =
        Optional.ofNullable(options.get("s3.path-style-access"))
            .map(Boolean::parseBoolean)
            .orElse(
                endpoint.isPresent()
                    && !Boolean.parseBoolean(options.get("s3.force-virtual-addressing")));
    Region region =
        setting(options, "s3.region", "AWS_REGION", "AWS_DEFAULT_REGION")
            .map(Region::of)
            .orElseGet(S3Store::profileRegion);
    // The region is only a first guess. Unless a catalog signs the requests, the client finds the
    // bucket's real region.
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClient(signer == null ? HTTP : new RemoteSigningClient(HTTP, region.id(), signer))
            .credentialsProvider(
                signer == null ? credentials(options) : AnonymousCredentialsProvider.create())
            .region(region)
            .crossRegionAccessEnabled(signer == null)
            .forcePathStyle(pathStyle)
            // By default the SDK sends checksums in trailers, which many stores refuse. This class
            // sends them as headers instead.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(
                overrides ->
                    overrides
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .addExecutionInterceptor(new SmallBodiesAtOnce()));
    endpoint.map(URI::create).ifPresent(builder::endpointOverride);
    if (endpoint.filter(url -> url.startsWith("http:")).isPresent()) {
      // Without TLS the SDK signs the body. Signing it whole costs less than signing it in chunks.
      builder.serviceConfiguration(service -> service.chunkedEncodingEnabled(false));
    }
    String checksum =
        options.getOrDefault(
            "s3.checksum", endpoint.isEmpty() || isDirectoryBucket(bucket) ? "crc32" : "md5");
    if (!checksum.matches("(?i)crc32|md5")) {
      throw new IllegalArgumentException("s3.checksum is '" + checksum + "', and not crc32 or md5");
    }
    boolean usesCrc32 = checksum.equalsIgnoreCase("crc32");
    if (!usesCrc32) {
      // Older stores refuse a bulk delete that has no MD5.
      builder.addPlugin(LegacyMd5Plugin.create());
    }
    return new S3Store(
        builder.build(), bucket, S3Encryption.of(options), usesCrc32, signer != null);
  }

  private static boolean isDirectoryBucket(String bucket) {
    return bucket.endsWith("--x-s3") || bucket.endsWith("--xa-s3");
  }

  private static Optional<String> setting(
      Map<String, String> options, String name, String... variables) {
    return Stream.concat(
            Stream.ofNullable(options.get(name)), Stream.of(variables).map(System::getenv))
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  private static Region profileRegion() {
    try {
      return new AwsProfileRegionProvider().getRegion();
    } catch (SdkClientException none) {
      return Region.US_EAST_1;
    }
  }

  private static AwsCredentialsProvider credentials(Map<String, String> options) {
    String id = options.get("s3.access-key-id");
    String secret = options.get("s3.secret-access-key");
    String token = options.getOrDefault("s3.session-token", "");
    if ((id == null) != (secret == null)) {
      throw new IllegalArgumentException("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY go together");
    } else if (id != null) {
      return StaticCredentialsProvider.create(
          token.isEmpty()
              ? AwsBasicCredentials.create(id, secret)
              : AwsSessionCredentials.create(id, secret, token));
    } else if (Boolean.parseBoolean(options.get("s3.anonymous"))) {
      return AnonymousCredentialsProvider.create();
    }
    return options.containsKey("s3.profile")
        ? ProfileCredentialsProvider.create(options.get("s3.profile"))
        : DefaultCredentialsProvider.builder().build();
  }

  @Override
  public Entry head(String key) {
    var found =
        client.headObject(
            request ->
                request
                    .bucket(bucket)
                    .key(key)
                    .sseCustomerAlgorithm(encryption.customerAlgorithm())
                    .sseCustomerKey(encryption.customerKey())
                    .sseCustomerKeyMD5(encryption.customerKeyMd5()));
    return new Entry(
        key,
        found.contentLength(),
        found.lastModified().toEpochMilli(),
        found.metadata().get(WRITER));
  }

  @Override
  public Slice get(Entry object, long offset, int length) throws IOException {
    try (var body =
        client.getObject(
            request ->
                request
                    .bucket(bucket)
                    .key(object.key())
                    .sseCustomerAlgorithm(encryption.customerAlgorithm())
                    .sseCustomerKey(encryption.customerKey())
                    .sseCustomerKeyMD5(encryption.customerKeyMd5())
                    .range("bytes=" + offset + "-" + (offset + length - 1)))) {
      Long sent = body.response().contentLength();
      if (sent == null) {
        return Slice.of(
            body.readNBytes(length + 1), body.response().contentRange(), body.response().eTag());
      } else if (sent > length) {
        body.abort();
        return Slice.NONE;
      }
      byte[] bytes = new byte[sent.intValue()];
      if (body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new EOFException("the answer was cut short");
      }
      return Slice.of(bytes, body.response().contentRange(), body.response().eTag());
    }
  }

  @Override
  public Page list(String prefix, String from, boolean recursive, @Nullable String page) {
    // S3 lists the keys after startAfter, so take one that sorts just before the first wanted key.
    // Directory buckets list in no order, and refuse startAfter.
    String before =
        !isDirectoryBucket(bucket) && from.length() > prefix.length() + 1
            ? from.substring(0, from.length() - 1)
            : null;
    var found =
        client.listObjectsV2(
            request ->
                request
                    .bucket(bucket)
                    .prefix(prefix)
                    .startAfter(before)
                    .delimiter(recursive ? null : "/")
                    .encodingType(EncodingType.URL)
                    .continuationToken(page));
    return new Page(
        found.contents().stream()
            .map(
                object ->
                    new Entry(
                        object.key(), object.size(), object.lastModified().toEpochMilli(), null))
            .toList(),
        Boolean.TRUE.equals(found.isTruncated()) ? found.nextContinuationToken() : null);
  }

  @Override
  public void delete(String key) {
    client.deleteObject(request -> request.bucket(bucket).key(key));
  }

  @Override
  public int keysPerDelete() {
    // A catalog would have to see the body, which has the keys, before it signs.
    return catalogSigns ? 1 : 1000;
  }

  @Override
  public Set<String> deleteAll(List<String> keys) {
    List<ObjectIdentifier> objects =
        keys.stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList();
    return client
        .deleteObjects(request -> request.bucket(bucket).delete(delete -> delete.objects(objects)))
        .deleted()
        .stream()
        .map(DeletedObject::key)
        .collect(toSet());
  }

  private static RequestBody body(Part part) {
    return RequestBody.fromContentProvider(part::stream, part.length(), "application/octet-stream");
  }

  private @Nullable String crc32(Part part) throws IOException {
    if (!usesCrc32) {
      return null;
    }
    CRC32 crc = new CRC32();
    new CheckedInputStream(part.stream(), crc).transferTo(OutputStream.nullOutputStream());
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array());
  }

  private @Nullable String md5(Part part) throws IOException {
    return usesCrc32 ? null : Md5Utils.md5AsBase64(part.stream());
  }

  @Override
  public void put(Target target, Part whole) throws IOException {
    String crc32 = crc32(whole);
    String md5 = md5(whole);
    client.putObject(
        request ->
            request
                .bucket(bucket)
                .key(target.key())
                .metadata(Map.of(WRITER, target.writer()))
                .checksumCRC32(crc32)
                .contentMD5(md5)
                .serverSideEncryption(encryption.type())
                .ssekmsKeyId(encryption.kmsKey())
                .sseCustomerAlgorithm(encryption.customerAlgorithm())
                .sseCustomerKey(encryption.customerKey())
                .sseCustomerKeyMD5(encryption.customerKeyMd5())
                .ifNoneMatch(target.ifAbsent() ? "*" : null),
        body(whole));
  }

  @Override
  public String startUpload(Target target) {
    return client
        .createMultipartUpload(
            request ->
                request
                    .bucket(bucket)
                    .key(target.key())
                    .metadata(Map.of(WRITER, target.writer()))
                    .checksumAlgorithm(usesCrc32 ? ChecksumAlgorithm.CRC32 : null)
                    .serverSideEncryption(encryption.type())
                    .ssekmsKeyId(encryption.kmsKey())
                    .sseCustomerAlgorithm(encryption.customerAlgorithm())
                    .sseCustomerKey(encryption.customerKey())
                    .sseCustomerKeyMD5(encryption.customerKeyMd5()))
        .uploadId();
  }

  /** The receipt is the part's CRC32 if it has one, a space, and its tag. */
  @Override
  public String upload(Target target, String upload, Part part) throws IOException {
    String crc32 = crc32(part);
    String md5 = md5(part);
    String tag =
        client
            .uploadPart(
                request ->
                    request
                        .bucket(bucket)
                        .key(target.key())
                        .uploadId(upload)
                        .partNumber(part.number())
                        .checksumCRC32(crc32)
                        .contentMD5(md5)
                        .sseCustomerAlgorithm(encryption.customerAlgorithm())
                        .sseCustomerKey(encryption.customerKey())
                        .sseCustomerKeyMD5(encryption.customerKeyMd5()),
                body(part))
            .eTag();
    return Objects.toString(crc32, "") + " " + tag;
  }

  @Override
  public void complete(Target target, String upload, List<String> receipts, Part last) {
    List<CompletedPart> parts = new ArrayList<>();
    for (String receipt : receipts) {
      String[] crcAndTag = receipt.split(" ", 2);
      parts.add(
          CompletedPart.builder()
              .partNumber(parts.size() + 1)
              .checksumCRC32(usesCrc32 ? crcAndTag[0] : null)
              .eTag(crcAndTag[1])
              .build());
    }
    client.completeMultipartUpload(
        request ->
            request
                .bucket(bucket)
                .key(target.key())
                .uploadId(upload)
                .multipartUpload(all -> all.parts(parts))
                .sseCustomerAlgorithm(encryption.customerAlgorithm())
                .sseCustomerKey(encryption.customerKey())
                .sseCustomerKeyMD5(encryption.customerKeyMd5())
                .ifNoneMatch(target.ifAbsent() ? "*" : null));
  }

  @Override
  public void abort(Target target, String upload) {
    client.abortMultipartUpload(
        request -> request.bucket(bucket).key(target.key()).uploadId(upload));
  }

  @Override
  public UploadPage listUploads(String prefix, @Nullable UploadPage previous) {
    var found =
        client.listMultipartUploads(
            request ->
                request
                    .bucket(bucket)
                    .prefix(prefix.isEmpty() ? null : prefix)
                    .encodingType(EncodingType.URL)
                    .keyMarker(previous == null ? null : previous.nextKey())
                    .uploadIdMarker(previous == null ? null : previous.nextId()));
    return new UploadPage(
        found.uploads().stream()
            .map(
                upload ->
                    new Upload(upload.key(), upload.uploadId(), upload.initiated().toEpochMilli()))
            .toList(),
        Boolean.TRUE.equals(found.isTruncated()) ? found.nextKeyMarker() : null,
        found.nextUploadIdMarker());
  }

  @Override
  public boolean mayMatchWholeKeysOnly() {
    return client.serviceClientConfiguration().endpointOverride().isPresent();
  }

  @Override
  public Optional<StoreException> errorResponse(Exception failure) {
    return failure instanceof S3Exception answer
        ? Optional.of(
            new StoreException(
                answer.statusCode(),
                answer.awsErrorDetails().errorCode(),
                answer.awsErrorDetails().errorMessage()))
        : Optional.empty();
  }
}
