"""Lists the tables of a JDBC source and runs a query, as LibreOffice Base does.

Usage: base.py PROFILE_FOLDER CLASS_PATH_URLS JDBC_URL SQL
"""

import pathlib
import subprocess
import sys
import time
import uuid

import uno
from com.sun.star.connection import NoConnectException
from com.sun.star.sdb.CommandType import COMMAND, TABLE


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(pipe + "StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.2)
    sys.exit("LibreOffice did not start")


def first_column(services, connection, kind, command, direct=False):
    rows = services.createInstance("com.sun.star.sdb.RowSet")
    rows.ActiveConnection = connection
    rows.CommandType = kind
    rows.Command = command
    rows.EscapeProcessing = not direct  # "Run SQL command directly".
    rows.execute()
    values = []
    while rows.next():
        values.append(rows.getString(1) or "-")
    return " ".join(values)


def main(profile, class_path, url, sql):
    pipe = f"pipe,name={uuid.uuid4().hex};urp;"
    installation = "-env:UserInstallation=" + pathlib.Path(profile).as_uri()
    with subprocess.Popen(["soffice", "--headless", "--norestore", installation, "--accept=" + pipe]):
        services = connect("uno:" + pipe)
        try:
            source = services.createInstance("com.sun.star.sdb.DatabaseContext").createInstance()
            source.URL = url
            source.Settings.JavaDriverClass = "org.rollingmatch.jdbc.Driver"
            source.Settings.JavaDriverClassPath = class_path
            connection = source.getConnection("", "")
            (visits,) = [name for name in connection.Tables.ElementNames if name.lower().endswith("visits")]
            print("visits:", first_column(services, connection, TABLE, visits))
            print("match:", first_column(services, connection, COMMAND, sql, direct=True))
            for view in [name for name in connection.Tables.ElementNames if name.endswith("matched")]:
                print("view:", first_column(services, connection, TABLE, view))
                query = 'SELECT "result" FROM "FILES"."matched" WHERE "studyday" > 1 ORDER BY "subject", "studyday"'
                print("parsed:", first_column(services, connection, COMMAND, query))
            connection.close()
        finally:
            services.createInstance("com.sun.star.frame.Desktop").terminate()


main(*sys.argv[1:])
