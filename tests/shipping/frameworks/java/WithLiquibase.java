// SPDX-License-Identifier: GPL-2.0-only
import java.util.ArrayList;
import liquibase.Contexts;
import liquibase.LabelExpression;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.snapshot.SnapshotGeneratorFactory;
import liquibase.structure.core.Table;

public class WithLiquibase extends Program {
  static Liquibase open() throws Exception {
    var connection = new JdbcConnection(connect(""));
    return new Liquibase("changelog.yaml", new ClassLoaderResourceAccessor(), connection);
  }

  @Override
  void create() throws Exception {
    open().update("first");
  }

  @Override
  void use() throws Exception {
    var liquibase = open();
    step("migrations",
        () -> liquibase.listUnrunChangeSets(new Contexts("first"), new LabelExpression()));
    step("server", () -> liquibase.getDatabase().getShortName());
    step("update", () -> {
      liquibase.update("later");
      return query("SELECT id FROM DATABASECHANGELOG ORDER BY orderexecuted");
    });
    step("read", () -> query("SELECT * FROM item"));
    step("snapshot", () -> {
      var table = SnapshotGeneratorFactory.getInstance()
          .createSnapshot(new Table("app", null, "item"), liquibase.getDatabase());
      var columns = new ArrayList<String>();
      table.getColumns().forEach(
          each -> columns.add(each.getName() + " " + each.getType() + " " + each.getDefaultValue()));
      return columns;
    });
  }
}
