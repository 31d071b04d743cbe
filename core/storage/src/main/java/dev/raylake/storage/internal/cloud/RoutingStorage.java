package dev.raylake.storage.internal.cloud;

import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.UnfinishedUpload;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Sends each call to the disk or to an object store, by its location. */
record RoutingStorage(Storage cloud) implements Storage {
  private Storage at(Location location) {
    return location.isLocal() ? Storage.local() : cloud;
  }

  @Override
  public Optional<FileInfo> stat(Location location) throws IOException {
    return at(location).stat(location);
  }

  @Override
  public InputFile open(Location location) throws IOException {
    return at(location).open(location);
  }

  @Override
  public InputFile open(Location location, ByteRange first) throws IOException {
    return at(location).open(location, first);
  }

  @Override
  public void deleteAll(List<Location> files, Location root) throws IOException {
    Storage.local().deleteAll(files.stream().filter(Location::isLocal).toList(), root);
    cloud.deleteAll(files.stream().filter(file -> !file.isLocal()).toList(), root);
  }

  @Override
  public PendingFile createIfAbsent(Location location) throws IOException {
    return at(location).createIfAbsent(location);
  }

  @Override
  public PendingFile createOrReplace(Location location) throws IOException {
    return at(location).createOrReplace(location);
  }

  @Override
  public List<FileInfo> listFrom(Location folder, String firstName) throws IOException {
    return at(folder).listFrom(folder, firstName);
  }

  @Override
  public List<FileInfo> listTree(Location folder, Predicate<Location> wanted) throws IOException {
    return at(folder).listTree(folder, wanted);
  }

  @Override
  public void delete(Location file, Location root) throws IOException {
    at(file).delete(file, root);
  }

  @Override
  public boolean hasFiles(Location folder) throws IOException {
    return at(folder).hasFiles(folder);
  }

  @Override
  public int credentialRefreshes() {
    return cloud.credentialRefreshes();
  }

  @Override
  public List<FileInfo> listStartingWith(Location folder, String namePrefix) throws IOException {
    return at(folder).listStartingWith(folder, namePrefix);
  }

  @Override
  public List<UnfinishedUpload> listUploads(Location folder) throws IOException {
    return at(folder).listUploads(folder);
  }

  @Override
  public void abort(UnfinishedUpload upload) throws IOException {
    at(upload.location()).abort(upload);
  }
}
