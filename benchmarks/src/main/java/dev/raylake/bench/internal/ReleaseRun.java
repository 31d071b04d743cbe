package dev.raylake.bench.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.raylake.api.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An entry of {@code release-runs.yaml}.
 *
 * @param cluster the autoscaler file of the cluster that it is meant for
 */
public record ReleaseRun(String cluster, double scale, List<String> cases, int runs) {
  public static Map<String, ReleaseRun> all() {
    try (InputStream in =
        requireNonNull(ReleaseRun.class.getResourceAsStream("release-runs.yaml"))) {
      return new YAMLMapper().readValue(in, new TypeReference<Map<String, ReleaseRun>>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ReleaseRun named(String name) {
    Map<String, ReleaseRun> runs = all();
    return Optional.ofNullable(runs.get(name))
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no release run '"
                        + name
                        + "'. The runs are: "
                        + String.join(", ", runs.keySet())
                        + "."));
  }
}
