// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"
#include "sql_base.h"
#include "sql_db.h"
#include "sql_parse.h"
#include "sql_table.h"
#include "transaction.h"
#include "tztime.h"

#include "pending_statement.h"

#include <my_dir.h>

#include <fstream>
#include <sstream>
#include <string>

#include "ddl_recovery.h"
#include "log_search.h"
#include "upstream_server.h"
#include "mysql5/gtid/mode.h"

namespace outrider {
namespace ddl {

namespace {

/** The number is the version of the format. */
constexpr char kMark[] = "outrider statement 1";
/** Leaves room in an entry for the other fields. */
constexpr size_t kQueryBytesInEntry = 2048;
constexpr ulonglong kKeptOptions =
    OPTION_NO_FOREIGN_KEY_CHECKS | OPTION_IF_EXISTS | OPTION_SKIP_REPLICATION;

/** These numbers are stored. The last two are logged only if a file has changed. */
enum Recovery { kRunAgain, kLog, kLogTable, kLogDatabase };

LEX_CSTRING view_of(const std::string &text) { return {text.c_str(), text.size()}; }

std::string text_of(const LEX_CSTRING &view) {
  return view.length ? std::string(view.str, view.length) : std::string();
}

std::string definition_of(const TABLE_LIST &table) {
  char path[FN_REFLEN + 1];
  build_table_filename(path, sizeof path - 1, table.db.str, table.table_name.str, reg_ext,
                       0);
  return path;
}

std::string folder_of(const std::string &path) {
  return path.substr(0, dirname_length(path.c_str()));
}

/** Empty if the file is missing. */
std::string contents_of(const std::string &path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

uint32_t checksum_of(const std::string &text) {
  return my_checksum(0, text.data(), text.size());
}

/** Other engines keep no rows across a restart, or cannot work that early in a start. */
bool can_truncate_in_recovery(const std::string &definition) {
  constexpr size_t kEngine = 3, kEngineOfPartitions = 61;
  if (definition.size() <= kEngineOfPartitions) return false;
  const bool is_partitioned = definition[kEngine] == DB_TYPE_PARTITION_DB;
  const char engine = definition[is_partitioned ? kEngineOfPartitions : kEngine];
  return engine == DB_TYPE_INNODB || engine == DB_TYPE_MYISAM || engine == DB_TYPE_ARIA;
}

/** Fails, as it should, if the folder holds anything else. */
void remove_unfinished_database(const std::string &options_file) {
  const std::string folder = folder_of(options_file);
  if (MY_DIR *listing = my_dir(folder.c_str(), MYF(0))) {
    // The options may have been on their way, under a longer name.
    for (size_t i = 0; i < listing->number_of_files; i++)
      if (is_prefix(listing->dir_entry[i].name, MY_DB_OPT_FILE))
        unlink((folder + listing->dir_entry[i].name).c_str());
    my_dirend(listing);
  }
  if (!rmdir(folder.c_str())) my_sync_dir(mysql_data_home, MYF(MY_WME));
}

/** Runs the session's query, which logs itself. SET STATEMENT has no effect here.
@return whether that failed */
bool truncate_again(THD *thd) {
  Parser_state parser;
  lex_start(thd);
  const bool failed = parser.init(thd, thd->query(), thd->query_length()) ||
                      parse_sql(thd, &parser, nullptr) || !thd->lex->m_sql_cmd ||
                      thd->lex->m_sql_cmd->execute(thd);
  if (failed)
    trans_rollback_stmt(thd);
  else
    trans_commit_stmt(thd);
  close_thread_tables(thd);
  trans_commit_implicit(thd);
  thd->release_transactional_locks();
  thd->end_statement();
  thd->cleanup_after_query();
  return failed;
}

}  // namespace

struct PendingStatement::Note {
  Note(int recovery = kLog, std::string file = {})
      : recovery(recovery), file(std::move(file)) {}

  /** Calls `each` with the fields that are stored as numbers, in their stored order. */
  template <class Function>
  void numbers(Function each) {
    each(recovery), each(makes_folder), each(checksum), each(place.number),
        each(place.offset);
    each(thread), each(domain), each(sql_mode), each(options);
    each(client_charset), each(connection_collation), each(server_collation);
  }

  void take_from(THD *thd);
  void give_to(THD *thd);
  bool took_effect() const;
  bool is_in_log() const;
  bool write_to_log(THD *thd) const;

  int recovery;
  std::string file;
  bool makes_folder = false;
  uint32_t checksum = 0;
  /** The statement is logged after this. */
  LogPlace place{};
  ulonglong thread = 0, domain = 0, sql_mode = 0, options = 0;
  uint client_charset = 0, connection_collation = 0, server_collation = 0;
  std::string database, time_zone, query;
};

namespace {

struct Writer {
  std::ostream &stream;
  template <class Number>
  void operator()(Number number) const {
    stream << number << ' ';
  }
};

struct Reader {
  std::istream &stream;
  template <class Number>
  void operator()(Number &number) const {
    stream >> number;
  }
};

}  // namespace

void PendingStatement::Note::take_from(THD *thd) {
  const system_variables &session = thd->variables;
  if (!file.empty()) checksum = checksum_of(contents_of(file));
  place = end_of_log();
  thread = session.pseudo_thread_id;
  domain = session.gtid_domain_id;
  sql_mode = session.sql_mode;
  options = session.option_bits & kKeptOptions;
  client_charset = session.character_set_client->number;
  connection_collation = session.collation_connection->number;
  server_collation = session.collation_server->number;
  if (recovery != kLogDatabase) database = text_of(thd->db);
  if (thd->used & THD::TIME_ZONE_USED) {
    const String *name = session.time_zone->get_name();
    time_zone.assign(name->ptr(), name->length());
  }
  query.assign(thd->query(), thd->query_length());
}

void PendingStatement::Note::give_to(THD *thd) {
  thd->reset_for_next_command();
  thd->get_stmt_da()->reset_diagnostics_area();
  thd->security_ctx->skip_grants();
  system_variables &session = thd->variables;
#ifdef WITH_WSREP
  // Only statements that were meant for this node alone are noted.
  session.wsrep_on = false;
#endif
  session.pseudo_thread_id = thread;
  session.gtid_domain_id = uint32(domain);
  session.sql_mode = sql_mode;
  session.option_bits = (session.option_bits & ~kKeptOptions) | options;
  if (CHARSET_INFO *charset = get_charset(client_charset, MYF(0)))
    session.character_set_client = charset;
  if (CHARSET_INFO *collation = get_charset(connection_collation, MYF(0)))
    session.collation_connection = collation;
  if (CHARSET_INFO *collation = get_charset(server_collation, MYF(0)))
    session.collation_server = collation;
  thd->update_charset();
  upstream::log_default_collations(thd);
  const LEX_CSTRING name = database.empty() ? null_clex_str : view_of(database);
  thd->set_db(&name);
  thd->set_query_and_id(thd->strmake(query.data(), query.size()), uint32(query.size()),
                        thd->charset(), next_query_id());
  thd->set_time();
  // A parallel replica must not run it beside other transactions.
  thd->transaction->stmt.mark_trans_did_ddl();
}

bool PendingStatement::Note::write_to_log(THD *thd) const {
  Query_log_event event(thd, query.data(), query.size(), false, true,
                        recovery == kLogDatabase, 0);
  // A partition's bounds can depend on the zone, and zones are not loaded yet.
  event.time_zone_str = time_zone.c_str();
  event.time_zone_len = uint(time_zone.size());
  return mysql_bin_log.write(&event);
}

bool PendingStatement::Note::took_effect() const {
  if (file.empty()) return true;
  const std::string contents = contents_of(file);
  return !contents.empty() && checksum_of(contents) != checksum;
}

bool PendingStatement::Note::is_in_log() const {
  return has_event(place, [this](Log_event &event) {
    if (!LOG_EVENT_IS_QUERY(event.get_type_code())) return false;
    const auto &logged = static_cast<Query_log_event &>(event);
    return uint32(logged.thread_id) == uint32(thread) &&
           !query.compare(0, query.size(), logged.query, logged.q_len);
  });
}

bool PendingStatement::is_logged() const {
  // Galera and a primary send an interrupted statement again, under its own GTID. One of
  // MySQL's GTIDs is noted, so that recovery can log the statement with it.
  return mysql_bin_log.is_open() && m_thd->variables.option_bits & OPTION_BIN_LOG &&
         m_thd->query_length() && !is_recovering && !WSREP(m_thd) &&
         (!m_thd->slave_thread || gtid::is_on());
}

bool PendingStatement::begin(Note note, uint unless_active) {
  DBUG_ASSERT(!m_state.is_active());
  note.take_from(m_thd);
  std::ostringstream stream;
  note.numbers(Writer{stream});
  const std::string numbers = stream.str();

  DDL_LOG_ENTRY entry{};
  entry.action_type = DDL_LOG_STORE_QUERY_ACTION;
  entry.phase = DDL_LOG_FINAL_PHASE;
  entry.handler_name = {STRING_WITH_LEN(kMark)};
  entry.db = view_of(note.database);
  entry.name = view_of(note.file);
  entry.from_name = view_of(numbers);
  entry.tmp_name = view_of(note.time_zone);

  mysql_mutex_lock(&LOCK_gdl);
  bool failed = false;
  // Backwards, because each entry names the next.
  for (size_t left = note.query.size(); left && !failed;) {
    const size_t length = std::min(left, kQueryBytesInEntry);
    left -= length;
    entry.extra_name = {note.query.data() + left, length};
    DDL_LOG_MEMORY_ENTRY *written;
    failed = ddl_log_write_entry(&entry, &written);
    if (failed) break;
    ddl_log_add_entry(&m_state, written);
    entry.next_entry = written->entry_pos;
  }
  failed = failed || ddl_log_write_execute_entry(entry.next_entry, unless_active,
                                                 &m_state.execute_entry);
  mysql_mutex_unlock(&LOCK_gdl);
  if (failed) my_error(ER_DDL_LOG_ERROR, MYF(0));
  return failed;
}

bool PendingStatement::begin_truncate(const TABLE_LIST &table) {
  return is_logged() && can_truncate_in_recovery(contents_of(definition_of(table))) &&
         begin({kRunAgain});
}

bool PendingStatement::begin_alter(const TABLE_LIST &table) {
  return is_logged() && !m_thd->lex->no_write_to_binlog &&
         begin({kLogTable, definition_of(table)});
}

bool PendingStatement::begin_database(const LEX_CSTRING &name) {
  if (!is_logged()) return false;
  char path[FN_REFLEN + 1];
  build_table_filename(path, sizeof path - 1, name.str, "", MY_DB_OPT_FILE, 0);
  Note note(kLogDatabase, path);
  note.database = text_of(name);
  note.makes_folder = access(folder_of(path).c_str(), F_OK) != 0;
  return begin(note);
}

bool PendingStatement::begin_and_disable(DDL_LOG_MEMORY_ENTRY *undo) {
  if (!is_logged()) return false;
  if (begin({kLog}, undo->entry_pos)) return true;
  mysql_mutex_lock(&LOCK_gdl);
  const bool failed = ddl_log_disable_execute_entry(&undo);
  mysql_mutex_unlock(&LOCK_gdl);
  return failed;
}

bool is_pending_statement(const DDL_LOG_ENTRY &first) {
  return first.phase == DDL_LOG_FINAL_PHASE && !strcmp(first.handler_name.str, kMark);
}

void finish_pending_statement(THD *thd, const std::vector<DDL_LOG_ENTRY> &chain) {
  mysql_mutex_assert_not_owner(&LOCK_gdl);
  PendingStatement::Note note;
  std::istringstream numbers(text_of(chain.front().from_name));
  note.numbers(Reader{numbers});
  note.database = text_of(chain.front().db);
  note.file = text_of(chain.front().name);
  note.time_zone = text_of(chain.front().tmp_name);
  for (const DDL_LOG_ENTRY &entry : chain) note.query += text_of(entry.extra_name);
  if (!numbers || !mysql_bin_log.is_open() || note.is_in_log()) return;
  if (!note.took_effect()) {
    if (note.makes_folder) remove_unfinished_database(note.file);
    return;
  }

  note.give_to(thd);
  const bool failed =
      note.recovery == kRunAgain ? truncate_again(thd) : note.write_to_log(thd);
  const ErrConvString query(thd->query(), thd->query_length(), thd->charset());
  if (failed)
    sql_print_error("DDL_LOG: Cannot finish and log the interrupted statement \"%s\": %s",
                    query.ptr(), thd->is_error() ? thd->get_stmt_da()->message() : "");
  else
    sql_print_information("DDL_LOG: Finished and logged the interrupted statement \"%s\"",
                          query.ptr());
}

}  // namespace ddl
}  // namespace outrider
