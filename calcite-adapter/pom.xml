<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.rollingmatch</groupId>
    <artifactId>rolling-match-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>rolling-match-calcite</artifactId>
  <name>Rolling Match for Apache Calcite</name>
  <description>The clause as a relational operator: validation, planner rules and execution.</description>

  <properties>
    <test.jvm>-XX:TieredStopAtLevel=1</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.rollingmatch</groupId>
      <artifactId>rolling-match-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.rollingmatch</groupId>
      <artifactId>rolling-match-grammar</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.rollingmatch</groupId>
      <artifactId>rolling-match-test-kit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>${postgresql.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
