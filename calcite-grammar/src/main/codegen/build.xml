<?xml version="1.0" encoding="UTF-8"?>
<!-- Generates both parsers from includes/clause.ftl, unless they are newer than all their sources. -->
<project default="generate">
  <basename property="calcite.name" file="${calcite.jar}"/>
  <property name="stamp" value="${work}/generated-from-${calcite.name}.stamp"/>
  <uptodate property="current" targetfile="${stamp}">
    <srcfiles dir="."/>
  </uptodate>

  <!-- JavaCC writes its warnings and errors to target/codegen/javacc.log. -->
  <macrodef name="parser">
    <attribute name="grammar"/>
    <attribute name="into"/>
    <sequential>
      <java classname="javacc" classpath="${tools}" fork="true" failonerror="true" output="${work}/javacc.log" append="true">
        <jvmarg value="-XX:TieredStopAtLevel=1"/>
        <arg value="-JDK_VERSION=1.5"/>
        <arg value="-OUTPUT_DIRECTORY=@{into}"/>
        <arg value="${work}/out/@{grammar}"/>
      </java>
    </sequential>
  </macrodef>

  <target name="generate" unless="current">
    <delete dir="${work}"/>
    <delete dir="${java}"/>
    <mkdir dir="${java}/sql"/>
    <mkdir dir="${java}/masked"/>
    <unzip src="${calcite.jar}" dest="${work}/calcite">
      <patternset includes="codegen/**"/>
      <globmapper from="codegen/*" to="*" handledirsep="true"/>
    </unzip>
    <copy todir="${work}">
      <fileset dir="."/>
    </copy>
    <taskdef name="fmpp" classname="fmpp.tools.AntTask" classpath="${tools}"/>
    <fmpp configuration="${work}/config.fmpp" quiet="true"/>
    <parser grammar="javacc/Parser.jj" into="${java}/sql"/>
    <parser grammar="Masked.jj" into="${java}/masked"/>
    <touch file="${stamp}"/>
  </target>
</project>
