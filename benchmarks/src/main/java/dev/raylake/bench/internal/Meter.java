package dev.raylake.bench.internal;

import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.StorageErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Takes the time, CPU and peak memory of some work. Memory is known on Linux only. */
final class Meter {

  record Reading(double seconds, double cpuSeconds, long peakMemory) {}

  private Meter() {}

  static Reading inThisProcess(Runnable work) {
    ProcessHandle self = ProcessHandle.current();
    forgetPeakMemory();
    double cpu = cpuSeconds(self);
    long start = System.nanoTime();
    work.run();
    return new Reading((System.nanoTime() - start) / 1e9, cpuSeconds(self) - cpu, peakMemory(self));
  }

  /**
   * Runs a command to its end, with its output in a file. Returns empty if it fails or takes too
   * long.
   */
  static Optional<Reading> asProcess(List<String> command, Path output, Duration limit) {
    try {
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(output.toFile())
              .redirectError(new File(output + ".log"))
              .start();
      double cpu = 0;
      long peak = 0;
      try {
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
          if (System.nanoTime() - start > limit.toNanos()) {
            return Optional.empty();
          }
          cpu = Math.max(cpu, cpuSeconds(process.toHandle()));
          peak = Math.max(peak, peakMemory(process.toHandle()));
        }
      } finally {
        if (process.isAlive()) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly().onExit().join();
        }
      }
      return process.exitValue() == 0
          ? Optional.of(new Reading((System.nanoTime() - start) / 1e9, cpu, peak))
          : Optional.empty();
    } catch (IOException e) {
      throw StorageErrors.cannot("run " + command.get(0), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RaylakeException("The benchmark was interrupted.", e);
    }
  }

  private static void forgetPeakMemory() {
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    } catch (IOException notOnLinux) {
      // The peak then covers the earlier runs too.
    }
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0;
  }

  private static long peakMemory(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }
}
