<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.raylake</groupId>
    <artifactId>raylake-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>raylake-benchmarks</artifactId>
  <description>The cases of `raylake bench`, and TPC-H as a source.</description>

  <dependencies>
    <dependency>
      <groupId>dev.raylake</groupId>
      <artifactId>raylake-dataset</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.raylake</groupId>
      <artifactId>raylake-ray-cluster-config</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
  </dependencies>
</project>
