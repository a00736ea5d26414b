<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.rollingmatch</groupId>
    <artifactId>rolling-match-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>rolling-match-spark</artifactId>
  <name>Rolling Match for Spark</name>
  <description>The rolling_match table function and its Dataset API.</description>

  <properties>
    <!-- Some of Spark's jars name a Class-Path that does not exist. -->
    <lint>all,-processing,-serial,-classfile,-path</lint>
    <shipped.jar>${project.build.directory}/rolling-match-spark.jar</shipped.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.rollingmatch</groupId>
      <artifactId>rolling-match-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.rollingmatch</groupId>
      <artifactId>rolling-match-test-kit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${shipped.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>org.rollingmatch:rolling-match-core</artifact>
                  <excludes><exclude>META-INF/MANIFEST.MF</exclude></excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>localhost</SPARK_LOCAL_HOSTNAME>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
          <systemPropertyVariables>
            <shipped.jar>${shipped.jar}</shipped.jar>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- The cluster's executors get the shipped jar, so this runs once that is built. -->
          <execution>
            <id>cluster</id>
            <phase>integration-test</phase>
            <goals><goal>test</goal></goals>
            <configuration>
              <test>*IT</test>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
