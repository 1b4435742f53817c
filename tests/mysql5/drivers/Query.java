// SPDX-License-Identifier: GPL-2.0-only
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Arguments: port, password, and a query with one parameter. Prints its first value. */
public class Query {
  public static void main(String[] arguments) throws SQLException {
    String url =
        "jdbc:mysql://127.0.0.1:" + arguments[0] + "/test?sslMode=DISABLED"
            + "&allowPublicKeyRetrieval=true&useServerPrepStmts=true"
            + "&sessionVariables=max_execution_time=60000";
    try (Connection connection = DriverManager.getConnection(url, "app", arguments[1]);
        PreparedStatement statement = connection.prepareStatement(arguments[2])) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      connection.setReadOnly(true);
      statement.setString(1, "9");
      ResultSet rows = statement.executeQuery();
      rows.next();
      System.out.println(rows.getString("offset"));
    }
  }
}
