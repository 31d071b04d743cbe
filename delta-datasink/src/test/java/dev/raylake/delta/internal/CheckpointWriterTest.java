package dev.raylake.delta.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.parquet.internal.decode.ParquetFile;
import dev.raylake.storage.internal.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckpointWriterTest extends WithLog {
  private static final String PROTOCOL =
      "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['deletionVectors'],'writerFeatures':['deletionVectors','domainMetadata']}}";
  private static final long NOW = System.currentTimeMillis();

  private static JsonNode json(String text) {
    return DeltaLog.parse(text.replace('\'', '"'));
  }

  private List<JsonNode> inCheckpoint(long version, Column... kinds) {
    List<JsonNode> actions = new ArrayList<>();
    Cursors.drain(
        CheckpointReader.read(
            Storage.local(), log().file(version, ".checkpoint.parquet"), 0, List.of(kinds)),
        action -> actions.add(DeltaLog.parse(action.toJson().toString())));
    return actions;
  }

  @Test
  void everyFieldComesBackUnchanged() throws IOException {
    String[] actions = {
      PROTOCOL,
      metadata("'a':'b'", "p:string", "id:long"),
      "{'txn':{'appId':'é😀','version':-9223372036854775808,'lastUpdated':2}}",
      "{'add':{'path':'p=a%20b/1','partitionValues':{'p':'a b','q':null,'r':''},'size':3,'modificationTime':4,'dataChange':false,'deletionVector':{'storageType':'u','pathOrInlineDv':'ab^-','offset':1,'sizeInBytes':36,'cardinality':2},'tags':{'k':'v'},'baseRowId':5,'defaultRowCommitVersion':6,'clusteringProvider':'liquid','stats':'{}'}}",
      "{'add':{'path':'2','partitionValues':{},'size':0,'modificationTime':0,'dataChange':false}}",
      "{'remove':{'path':'3','deletionTimestamp':"
          + NOW
          + ",'dataChange':false,'extendedFileMetadata':true,'partitionValues':{'p':'c'},'size':8,'deletionVector':{'storageType':'i','pathOrInlineDv':'wi5b','sizeInBytes':4,'cardinality':1},'baseRowId':9,'defaultRowCommitVersion':10}}",
      "{'domainMetadata':{'domain':'delta.rowTracking','configuration':'{}','removed':false}}"
    };
    commit(actions);

    checkpoint();

    assertThat(
            inCheckpoint(
                0,
                CheckpointSchema.PROTOCOL,
                CheckpointSchema.METADATA,
                CheckpointSchema.TXN,
                DeltaLog.ADD_WITH_STATS,
                CheckpointSchema.REMOVE,
                CheckpointSchema.DOMAIN))
        .containsExactlyElementsOf(Stream.of(actions).map(CheckpointWriterTest::json).toList());
    assertThat(
            DeltaLog.parse(Files.readString(folder.resolve("_delta_log/_last_checkpoint")))
                .get("size")
                .asInt())
        .isEqualTo(actions.length);
  }

  @Test
  void onlyTheNewestOfEachCountsUntilItExpires() throws IOException {
    commit(
        PROTOCOL,
        metadata("'delta.setTransactionRetentionDuration':'interval 1 day'", "p:string", "id:long"),
        add("a"),
        add("b"),
        add("file:/c"),
        add("d"),
        "{'txn':{'appId':'old','version':1,'lastUpdated':5}}",
        "{'txn':{'appId':'new','version':1,'lastUpdated':" + NOW + "}}",
        "{'domainMetadata':{'domain':'x','configuration':'','removed':false}}");
    checkpoint();
    commit(
        remove("a", 5),
        remove("file:///c", NOW),
        remove("%64", 5),
        add("d"),
        add("e"),
        remove("e", 5),
        "{'txn':{'appId':'new','version':2,'lastUpdated':" + NOW + "}}",
        "{'domainMetadata':{'domain':'x','configuration':'','removed':true}}");

    checkpoint();

    assertThat(files()).extracting(FileAction::path).containsExactlyInAnyOrder("b", "d");
    assertThat(inCheckpoint(1, CheckpointSchema.REMOVE))
        .extracting(action -> action.at("/remove/path").asText())
        .containsExactly("file:///c");
    assertThat(inCheckpoint(1, CheckpointSchema.TXN, CheckpointSchema.DOMAIN))
        .containsExactly(json("{'txn':{'appId':'new','version':2,'lastUpdated':" + NOW + "}}"));
  }

  @Test
  void statisticsThatAreOnlyStructsSurviveTheNextCheckpoint() throws IOException {
    String bounds =
        "{'id':-9007199254740993,'d':1234567890123456789.01,'ts':'2026-08-10T20:04:53.08Z','day':'2026-08-10','s':'é'}";
    String stats =
        "{'numRecords':3,'minValues':"
            + bounds
            + ",'maxValues':"
            + bounds
            + ",'nullCount':{'id':1},'tightBounds':false}";
    commit(
        PROTOCOL,
        metadata(
            "'delta.checkpoint.writeStatsAsJson':'false'",
            "p:date",
            "id:long",
            "d:decimal(21,2)",
            "ts:timestamp",
            "day:date",
            "s:string"),
        add("a")
            .replace("'p':'a'}", "'p':'2026-01-02'},'stats':'" + stats.replace("'", "\\'") + "'"));
    checkpoint();
    commit("{'commitInfo':{}}");

    checkpoint();

    assertThat(DeltaLog.parse(files().get(0).stats())).isEqualTo(json(stats));
    try (ParquetFile file =
        ParquetFile.open(Storage.local(), log().file(1, ".checkpoint.parquet"))) {
      assertThat(Column.names(file.columns().get(1).type().children()))
          .contains("stats_parsed")
          .doesNotContain("stats");
    }
    assertThat(
            inCheckpoint(
                    1,
                    CheckpointSchema.addWith(
                        List.of(
                            CheckpointSchema.parsedPartition(
                                List.of(Column.of("p", DataType.of(Kind.DATE)))))))
                .get(0)
                .at("/add/partitionValues_parsed/p")
                .asText())
        .isEqualTo("2026-01-02");
  }

  @Test
  void aCheckpointIsPublishedWholeAndOnce() throws IOException {
    commit(PROTOCOL, metadata("", "p:string", "id:long"), add("a"));
    commit(add("b"));
    CheckpointWriter failing = new CheckpointWriter(log().scan(1));
    CheckpointWriter late = new CheckpointWriter(log().scan(1));
    String whole = Files.readString(file(0, ".json"));

    Files.writeString(file(0, ".json"), whole + "{");
    assertThatThrownBy(failing::write)
        .hasMessageContainingAll("00000000000000000000.json", "not valid JSON");
    assertThat(folder.resolve("_delta_log").toFile().list()).hasSize(2);

    Files.writeString(file(0, ".json"), whole);
    checkpoint();
    Files.writeString(file(1, ".json"), add("c").replace('\'', '"'));
    late.write();
    assertThat(files()).extracting(FileAction::path).containsExactlyInAnyOrder("a", "b");
  }
}
