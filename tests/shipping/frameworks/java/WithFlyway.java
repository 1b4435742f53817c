// SPDX-License-Identifier: GPL-2.0-only
import java.util.Arrays;
import org.flywaydb.core.Flyway;

public class WithFlyway extends Program {
  static Flyway flyway(String... locations) {
    return Flyway.configure().dataSource(url, "app", "app").locations(locations).load();
  }

  @Override
  void create() {
    flyway("flyway/first").migrate();
  }

  @Override
  void use() throws Exception {
    step("migrations", () -> {
      flyway("flyway/first").validate();
      return Arrays.asList(flyway("flyway/first").info().pending());
    });
    step("migrate", () -> flyway("flyway/first", "flyway/later").migrate().migrationsExecuted);
    step("read", () -> query("SELECT * FROM item ORDER BY id"));
    step("definition", () -> query("SHOW CREATE TABLE item").toString().replace('\n', ' '));
  }
}
