package org.rollingmatch.jdbc;

class EmbeddedContractTest extends WritingContract {
  @Override
  String newUrl() {
    return Db.newUrl();
  }
}
