// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_base.h"
#include "transaction.h"
#include <mysql.h>

#include "sql.h"

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

Sql::Sql() : m_thd(new THD(next_thread_id())) {
  m_thd->store_globals();
  m_thd->security_ctx->skip_grants();
  m_thd->init_for_queries();
  m_connection = mysql_init(nullptr);
  if (!m_connection || !mysql_real_connect_local(m_connection))
    throw Failure("out of memory");
  // Whatever the options say, rows are to be copied as they are.
  run("SET NAMES utf8mb4, sql_mode = '', autocommit = 1, tx_read_only = 0,"
      " explicit_defaults_for_timestamp = 1, foreign_key_checks = 0, sql_safe_updates = "
      "0,"
      " sql_big_selects = 1, sql_select_limit = 18446744073709551615, max_statement_time "
      "= 0,"
      " max_execution_time = 0, enforce_storage_engine = NULL, alter_algorithm = "
      "DEFAULT");
  attempt("SET innodb_strict_mode = 0");
}

Sql::~Sql() {
  mysql_close(m_connection);
  m_thd.reset();
  set_current_thd(nullptr);
}

bool Sql::attempt(const std::string &statement) {
  rows.clear();
  m_thd->set_time();
  // A local statement is never looked up in the query cache, which would set this.
  m_thd->query_cache_is_applicable = false;
  const bool failed = mysql_real_query(m_connection, statement.data(), statement.size());
  if (MYSQL_RES *result = failed ? nullptr : mysql_store_result(m_connection)) {
    while (MYSQL_ROW values = mysql_fetch_row(result)) {
      const unsigned long *lengths = mysql_fetch_lengths(result);
      rows.emplace_back();
      for (uint i = 0; i < mysql_num_fields(result); i++)
        rows.back().emplace_back(values[i] ? values[i] : "", values[i] ? lengths[i] : 0);
    }
    mysql_free_result(result);
  }
  error_code = mysql_errno(m_connection);
  error = mysql_error(m_connection);
  free_root(m_thd->mem_root, MYF(MY_KEEP_PREALLOC));
  return !failed && !error_code;
}

std::vector<Sql::Row> Sql::run(const std::string &statement) {
  if (!attempt(statement)) throw Failure(statement.substr(0, 200) + " failed: " + error);
  return rows;
}

bool Sql::can_open(const std::string &quoted_name) {
  return attempt("PREPARE probe FROM " + literal("SELECT * FROM " + quoted_name)) &&
         attempt("DEALLOCATE PREPARE probe");
}

bool Sql::met_read_only_engine() const {
  return error_code == ER_INNODB_READ_ONLY || error_code == ER_OPEN_AS_READONLY ||
         (error_code == ER_CANT_CREATE_TABLE &&
          error.find("read only") != std::string::npos);
}

bool Sql::with_table(const std::string &database, const std::string &name,
                     const std::function<void(TABLE *)> &action) {
  begin_direct_work();
  m_thd->lex->sql_command = SQLCOM_SELECT;
  const LEX_CSTRING database_name = {database.c_str(), database.size()},
                    table_name = {name.c_str(), name.size()};
  TABLE_LIST opened;
  opened.init_one_table(&database_name, &table_name, nullptr, TL_READ);
  const bool is_open = !open_and_lock_tables(thd(), &opened, false, 0);
  if (is_open)
    action(opened.table);
  else
    error = m_thd->get_stmt_da()->message();
  end_direct_work();
  return is_open;
}

void Sql::begin_direct_work() {
  lex_start(thd());
  m_thd->reset_for_next_command();
  m_thd->set_query_id(next_query_id());
}

void Sql::end_direct_work() {
  trans_rollback_stmt(thd());
  close_thread_tables(thd());
  m_thd->release_transactional_locks();
  m_thd->end_statement();
  m_thd->cleanup_after_query();
  m_thd->clear_error(true);
  m_thd->get_stmt_da()->clear_warning_info(m_thd->query_id);
  free_root(m_thd->mem_root, MYF(MY_KEEP_PREALLOC));
}

static std::string enclosed(const std::string &text, char quote, bool doubles_backslash) {
  std::string result(1, quote);
  for (const char c : text)
    result.append(c == quote || (doubles_backslash && c == '\\') ? 2 : 1, c);
  return result + quote;
}

std::string quoted(const std::string &identifier) {
  return enclosed(identifier, '`', false);
}

std::string quoted(const std::string &database, const std::string &name) {
  return quoted(database) + '.' + quoted(name);
}

std::string literal(const std::string &text) { return enclosed(text, '\'', true); }

std::string account_name(const std::string &user, const std::string &host) {
  return literal(user) + '@' + literal(host);
}

std::string from_account_row(const std::string &user, const std::string &host) {
  return " FROM mysql.user WHERE User = " + literal(user) +
         " AND Host = " + literal(host);
}

}  // namespace mysql5
}  // namespace outrider
