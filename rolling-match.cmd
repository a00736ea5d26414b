@echo off
rem Runs the command line, from an unpacked archive or from a checkout. A checkout is built on first
rem use, and again when a source is newer than the build. JAVA_OPTS goes to Java.
setlocal
set "RM_HOME=%~dp0"
set "RM_JAVA=java"
if defined JAVA_HOME set "RM_JAVA=%JAVA_HOME%\bin\java"
if not defined JAVA_HOME where /q java || goto no_java

set "RM_CLI=%RM_HOME%lib\rolling-match-cli.jar"
set "RM_DRIVER=%RM_HOME%lib\rolling-match-jdbc.jar"
if not exist "%RM_HOME%pom.xml" goto run
set "RM_CLI=%RM_HOME%cli\target\rolling-match-cli.jar"
set "RM_DRIVER=%RM_HOME%jdbc-driver\target\rolling-match-jdbc.jar"
if not exist "%RM_CLI%" goto build
if not exist "%RM_DRIVER%" goto build
powershell -NoProfile -Command "Set-Location -LiteralPath $env:RM_HOME; $built = (Get-Item -LiteralPath $env:RM_CLI).LastWriteTime; $sources = @(Get-Item pom.xml, *\pom.xml) + @(Get-Item *\src\main | Get-ChildItem -Recurse); if ($sources | Where-Object { $_.LastWriteTime -gt $built }) { exit 1 }" <nul
if not errorlevel 1 goto run

:build
where /q mvn || goto no_maven
if not exist "%RM_HOME%cli\target" mkdir "%RM_HOME%cli\target"
pushd "%RM_HOME%"
call mvn -B -q -Dquick -Dmaven.test.skip -pl cli -am package <nul >cli\target\build.log 2>&1
set "RM_STATUS=%ERRORLEVEL%"
popd
if not "%RM_STATUS%"=="0" goto failed

:run
rem Java 24 and later warn of the terminal's native library, and of sun.misc.Unsafe in Calcite's
rem protobuf and in the Parquet codecs. Java 17 takes both options in this spelling.
set "RM_QUIET=--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow"
"%RM_JAVA%" %RM_QUIET% %JAVA_OPTS% -cp "%RM_CLI%;%RM_DRIVER%" org.rollingmatch.cli.Main %*
exit /b %ERRORLEVEL%

:no_java
echo Error: Java 17 or later is needed. Install it, or set JAVA_HOME. 1>&2
exit /b 1

:no_maven
echo Error: Maven is needed to build Rolling Match. Install it. 1>&2
exit /b 1

:failed
type "%RM_HOME%cli\target\build.log" 1>&2
echo Error: The build failed. 1>&2
exit /b 1
