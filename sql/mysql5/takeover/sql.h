// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

class THD;
struct TABLE;
struct st_mysql;

namespace outrider {
namespace mysql5 {

/** A stage's session, with every privilege. It is the thread's current one. */
class Sql {
 public:
  using Row = std::vector<std::string>;

  Sql();
  Sql(const Sql &) = delete;
  Sql &operator=(const Sql &) = delete;
  ~Sql();

  /** @return whether it succeeded; then `rows` has its result, with NULL as "" */
  bool attempt(const std::string &statement);
  /** Throws a Failure if it fails. */
  std::vector<Row> run(const std::string &statement);
  /** Whether a table or view can be opened. Reads no row. */
  bool can_open(const std::string &quoted_name);

  /** Whether the last statement failed only because InnoDB is read-only. */
  bool met_read_only_engine() const;

  /** Opens and locks a table for reading, for the time of the call.
  @return whether it could be opened */
  bool with_table(const std::string &database, const std::string &name,
                  const std::function<void(TABLE *)> &action);

  /** For work on the session that goes around SQL. */
  void begin_direct_work();
  void end_direct_work();

  THD *thd() const { return m_thd.get(); }

  std::vector<Row> rows;
  unsigned error_code = 0;
  std::string error;

 private:
  std::unique_ptr<THD> m_thd;
  st_mysql *m_connection;
};

std::string quoted(const std::string &identifier);
std::string quoted(const std::string &database, const std::string &name);
/** A string constant, for the default sql_mode. */
std::string literal(const std::string &text);
std::string account_name(const std::string &user, const std::string &host);
/** The end of a SELECT or a DELETE. */
std::string from_account_row(const std::string &user, const std::string &host);

}  // namespace mysql5
}  // namespace outrider
