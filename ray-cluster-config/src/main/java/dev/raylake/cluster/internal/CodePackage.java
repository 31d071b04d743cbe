package dev.raylake.cluster.internal;

import java.io.BufferedOutputStream;
import java.util.zip.Deflater;
import java.security.DigestOutputStream;
import java.nio.file.Files;
import java.util.HexFormat;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Jars, zipped as the working directory of a job. The name depends on their contents alone. */
public record CodePackage(List<Path> jars) {

  String name() throws IOException {
    try (DigestOutputStream digest = new DigestOutputStream(OutputStream.nullOutputStream(), MessageDigest.getInstance("SHA-256"))) {
      for (Path jar : jars) {
        Files.copy(jar, digest);
      }
      return "_ray_pkg_" + HexFormat.of().formatHex(digest.getMessageDigest().digest(), 0, 16) + ".zip";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  void zipTo(Path zip) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (int i = 0; i < jars.size(); i++) {
        // Two libraries may have jars of one name.
        out.putNextEntry(new ZipEntry(String.format(Locale.ROOT, "%03d-%s", i, jars.get(i).getFileName())));
        Files.copy(jars.get(i), out);
      }
    }
  }
}
