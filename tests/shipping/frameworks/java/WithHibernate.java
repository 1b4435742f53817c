// SPDX-License-Identifier: GPL-2.0-only
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import javax.persistence.Column;
import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;
import org.hibernate.Session;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.tool.hbm2ddl.SchemaExport;
import org.hibernate.tool.hbm2ddl.SchemaUpdate;
import org.hibernate.tool.hbm2ddl.SchemaValidator;
import org.hibernate.tool.schema.TargetType;

public class WithHibernate extends Program {
  static final Timestamp MOMENT = Timestamp.valueOf("2020-02-29 23:59:59.654321");

  @Entity(name = "item")
  public static class Item {
    @Id @GeneratedValue(strategy = GenerationType.IDENTITY) Long id;
    @Column(columnDefinition = "varchar(20) charset utf8 default 'new'", insertable = false)
    String code;
    @Column(columnDefinition = "json") String doc;
    Timestamp at = MOMENT;
    BigDecimal price = new BigDecimal("1.50");
    boolean sold = true;
    @Column(columnDefinition = "int as (doc->'$.n')", insertable = false, updatable = false)
    Integer n;

    @Override
    public String toString() {
      return List.of(id, code, doc, at, price, sold, n).toString();
    }
  }

  final Metadata model = new MetadataSources(
      new StandardServiceRegistryBuilder().applySetting("hibernate.connection.url", url).build())
      .addAnnotatedClass(Item.class).buildMetadata();
  final Session session = model.buildSessionFactory().openSession();

  Object save(String document) {
    var item = new Item();
    item.doc = document;
    var transaction = session.beginTransaction();
    session.save(item);
    transaction.commit();
    session.refresh(item);
    return item;
  }

  @Override
  void create() {
    new SchemaExport().setHaltOnError(true).createOnly(EnumSet.of(TargetType.DATABASE), model);
    save("{\"name\":\"café\",\"n\":10}");
    session.getSessionFactory().close();
  }

  @Override
  void use() {
    step("migrations", () -> {
      var script = Files.createTempFile(Path.of("."), "update", ".sql");
      new SchemaUpdate().setOutputFile(script.toString())
          .execute(EnumSet.of(TargetType.SCRIPT), model);
      new SchemaValidator().validate(model);
      return Files.readAllLines(script);
    });
    step("dialect", () -> model.getDatabase().getDialect());
    step("insert", () -> save("{\"name\":\"Tea\", \"n\":9,\"n\":8}"));
    step("read", () -> session.createQuery("from item order by id").list());
    step("time equals", () -> session.createQuery("select id from item where at = :at order by id")
        .setParameter("at", MOMENT).list());
    step("columns", () -> {
      try (var connection = connect("")) {
        return rows(connection.getMetaData().getColumns("app", null, "item", "%"));
      }
    });
    step("types from the server's prepared statement", WithHibernate::preparedTypes);
    step("class of a literal", () -> query("SELECT 1").get(0).get(0).getClass());
    step("class of a prepared literal", () -> {
      try (var connection = connect("&useServerPrepStmts=true")) {
        return rows(connection.prepareStatement("SELECT 1").executeQuery()).get(0).get(0).getClass();
      }
    });
    step("read only", WithHibernate::readOnlyOnTheServer);
    session.getSessionFactory().close();
  }

  static Object preparedTypes() throws SQLException {
    try (var connection = connect("&useServerPrepStmts=true")) {
      var statement = connection.prepareStatement(
          "SELECT doc, doc->'$.n', doc->>'$.name', at, n + 1 FROM item WHERE at = ? ORDER BY id");
      statement.setTimestamp(1, MOMENT);
      var result = statement.executeQuery();
      var types = new ArrayList<String>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        types.add(result.getMetaData().getColumnTypeName(column));
      }
      return List.of(types, rows(result));
    }
  }

  // The driver itself refuses a write that it can recognise, so ask what the server was told.
  static Object readOnlyOnTheServer() throws SQLException {
    try (var connection = connect("")) {
      connection.setReadOnly(true);
      return rows(connection.createStatement().executeQuery("SELECT @@tx_read_only"));
    }
  }
}
