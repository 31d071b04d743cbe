package dev.raylake.storage.internal.cloud;

import dev.raylake.api.Actor;
import dev.raylake.storage.internal.SignableRequest;
import dev.raylake.storage.internal.Transfer;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

/** Turns storage options and the environment into a client for one bucket of S3. */
final class S3Connection {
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

  private S3Connection() {}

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
            .orElseGet(S3Connection::profileRegion);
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
            "s3.checksum",
            endpoint.isEmpty() || S3Store.isDirectoryBucket(bucket) ? "crc32" : "md5");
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
}
