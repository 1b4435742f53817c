// SPDX-License-Identifier: GPL-2.0-only
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** What the Java programs share. The arguments are a program's class, the phase and the port. */
public abstract class Program {
  static String url;

  abstract void create() throws Exception;

  abstract void use() throws Exception;

  static Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(url + options);
  }

  static void step(String name, Callable<Object> action) {
    try {
      System.out.println(name + ": " + action.call());
    } catch (Exception error) {
      System.out.println(name + ": FAILED " + error.toString().replace('\n', ' '));
    }
  }

  static List<List<Object>> rows(ResultSet result) throws SQLException {
    var rows = new ArrayList<List<Object>>();
    while (result.next()) {
      var row = new ArrayList<Object>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        var value = result.getObject(column);
        row.add(value instanceof byte[] ? Arrays.toString((byte[]) value) : value);
      }
      rows.add(row);
    }
    return rows;
  }

  static List<List<Object>> query(String sql) throws SQLException {
    try (var connection = connect("")) {
      return rows(connection.createStatement().executeQuery(sql));
    }
  }

  public static void main(String[] arguments) throws Exception {
    url = "jdbc:mysql://127.0.0.1:" + arguments[2] + "/app?user=app&password=app"
        + "&useSSL=false&characterEncoding=UTF-8&serverTimezone=UTC";
    var program = (Program) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
    if (arguments[1].equals("create")) {
      program.create();
    } else {
      program.use();
    }
  }
}
