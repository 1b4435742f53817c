// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "parse_file.h"
#include "sp.h"
#include "sp_head.h"
#include "sql_parse.h"

#include "check.h"

#include "upgrade.h"
#include "upstream_server.h"

namespace outrider {
namespace mysql5 {

namespace {

struct Code {
  std::string database, statement, character_set;
  sql_mode_t sql_mode;
  /** The statement that removes it. */
  std::string drop;
};

std::string lower_case(const std::string &name) {
  std::string lower(2 * name.size(), 0);
  lower.resize(
      system_charset_info->casedn(name.data(), name.size(), &lower[0], lower.size()));
  return lower;
}

class CodeCheck {
 public:
  explicit CodeCheck(const Check &check) : m_check(check), m_sql(check.sql) {}

  void run() {
    const std::vector<Sql::Row> routines =
        read("mysql.proc",
             "SELECT db, name, type, param_list, returns, body, sql_mode + 0, "
             "character_set_client,"
             " definer FROM mysql.proc");
    for (const Sql::Row &row : routines)
      if (row[2] == "FUNCTION") m_functions.insert(lower_case(quoted(row[0], row[1])));
    for (const Sql::Row &row : routines) check_routine(row);
    for (const Sql::Row &row : read("mysql.event",
                                    "SELECT db, name, body, sql_mode + 0, "
                                    "character_set_client FROM mysql.event"))
      check_event(row);

    // The shadow's own copy of mysql.proc changes, so that views can call functions.
    if (m_check.has_data) upgrade_routine_table(m_sql);
    for_each_object([&](const Object &object) {
      if (object.is_view())
        check_view(object);
      else if (object.has_file(".TRG") && object.database != "sys")
        check_triggers(object);
    });
  }

 private:
  std::vector<Sql::Row> read(const std::string &table, const std::string &query) {
    if (!m_sql.attempt(query) && m_check.report.visit("The rows of " + table))
      m_check.report.refuse(m_sql.error,
                            "REPAIR TABLE " + table + "; (or run mysql_upgrade)");
    return m_sql.rows;
  }

  void check_routine(const Sql::Row &row) {
    const std::string name = quoted(row[0], row[1]), &kind = row[2];
    const bool is_function = kind == "FUNCTION";
    if ((row[0] == "sys" && row[8] == kSysDefiner) ||
        !m_check.report.visit((is_function ? "Function " : "Procedure ") + name))
      return;
    parses({row[0],
            "CREATE " + kind + " x(" + row[3] + "\n)" +
                (is_function ? " RETURNS " + row[4] : "") + " COMMENT '' " + row[5],
            row[7], std::stoull(row[6]), "DROP " + kind + ' ' + name});
  }

  void check_event(const Sql::Row &row) {
    const std::string name = quoted(row[0], row[1]);
    if (m_check.report.visit("Event " + name))
      parses({row[0], "CREATE PROCEDURE x() " + row[2], row[4], std::stoull(row[3]),
              "DROP EVENT " + name});
  }

  /** Fills `values` from a file of key=value lines, in the session's memory. */
  bool read_definition(const std::string &path, void *values, File_option *keys,
                       uint count) {
    const LEX_CSTRING name = {path.c_str(), path.size()};
    MEM_ROOT *memory = m_sql.thd()->mem_root;
    const File_parser *parser = sql_parse_prepare(&name, memory, true);
    return parser && !parser->parse(static_cast<uchar *>(values), memory, keys, count,
                                    &file_parser_dummy_hook);
  }

  void check_view(const Object &view) {
    const std::string name = view.quoted_name(), drop = "DROP VIEW " + name;
    if (!m_check.report.visit("View " + name)) return;
    struct Values {
      LEX_CSTRING query, definer, character_set;
    } values = {};
    File_option keys[] = {
        {{STRING_WITH_LEN("query")}, offsetof(Values, query), FILE_OPTIONS_ESTRING},
        {{STRING_WITH_LEN("definer_user")},
         offsetof(Values, definer),
         upstream::kPlainString},
        {{STRING_WITH_LEN("client_cs_name")},
         offsetof(Values, character_set),
         upstream::kPlainString},
        {}};
    m_sql.begin_direct_work();
    const bool is_read = read_definition(view.path + ".frm", &values, keys, 3);
    const Code code = {view.database, text(values.query), text(values.character_set), 0,
                       drop};
    const bool is_replaced =
        view.database == "sys" && text(values.definer) == "mysql.sys";
    m_sql.end_direct_work();
    if (!is_read) return m_check.report.refuse("its .frm file is damaged", drop + ';');
    if (!is_replaced && parses(code) && m_check.has_data && !m_sql.can_open(name))
      m_check.report.refuse(m_sql.error, drop + kThenRewrite);
  }

  void check_triggers(const Object &table) {
    if (!m_check.report.visit("The triggers of " + table.quoted_name())) return;
    struct Values {
      List<LEX_CSTRING> statements, character_sets;
      List<ulonglong> modes;
    } values;
    const auto offset = [&](const void *member) {
      return static_cast<const char *>(member) - reinterpret_cast<char *>(&values);
    };
    File_option keys[] = {
        {{STRING_WITH_LEN("triggers")}, offset(&values.statements), FILE_OPTIONS_STRLIST},
        {{STRING_WITH_LEN("sql_modes")}, offset(&values.modes), FILE_OPTIONS_ULLLIST},
        {{STRING_WITH_LEN("client_cs_names")},
         offset(&values.character_sets),
         FILE_OPTIONS_STRLIST},
        {}};
    m_sql.begin_direct_work();
    const bool is_read = read_definition(table.path + ".TRG", &values, keys, 3);
    std::vector<Code> triggers;
    while (const LEX_CSTRING *statement = is_read ? values.statements.pop() : nullptr) {
      const LEX_CSTRING *character_set = values.character_sets.pop();
      const ulonglong *mode = values.modes.pop();
      triggers.push_back({table.database, text(*statement),
                          character_set ? text(*character_set) : "", mode ? *mode : 0,
                          "DROP TRIGGER " + quoted(table.database) + '.' +
                              trigger_name(text(*statement))});
    }
    m_sql.end_direct_work();
    if (!is_read) m_check.report.refuse("the .TRG file is damaged", "");
    for (const Code &trigger : triggers) parses(trigger);
  }

  /** As the statement spells it, without its database. */
  static std::string trigger_name(const std::string &statement) {
    const char *start = strcasestr(statement.c_str(), " trigger");
    std::string name;
    bool is_quoted = false;
    for (const char *c = start ? start + strlen(" trigger") : ""; *c; c++) {
      is_quoted ^= *c == '`';
      if (!is_quoted && *c == '.')
        name.clear();
      else if (is_quoted || !my_isspace(system_charset_info, *c))
        name += *c;
      else if (!name.empty())
        break;
    }
    return name;
  }

  static std::string text(const LEX_CSTRING &value) {
    return value.str ? std::string(value.str, value.length) : "";
  }

  /** A function of MySQL's that we lack parses as a stored one. */
  std::string unknown_function(HASH *called) const {
    for (ulong i = 0; i < called->records; i++) {
      const MDL_key &key =
          reinterpret_cast<Sroutine_hash_entry *>(my_hash_element(called, i))
              ->mdl_request.key;
      if (key.mdl_namespace() == MDL_key::FUNCTION &&
          !m_functions.count(lower_case(quoted(key.db_name(), key.name()))))
        return std::string("there is no function ") + key.name();
    }
    return "";
  }

  std::string problem_in(const Code &code) {
    THD *thd = m_sql.thd();
    CHARSET_INFO *client = get_charset_by_csname(
        code.character_set.empty() ? "utf8" : code.character_set.c_str(), MY_CS_PRIMARY,
        MYF(MY_UTF8_IS_UTF8MB3));
    if (!client) return "there is no character set " + code.character_set;
    const LEX_CSTRING database = {code.database.c_str(), code.database.size()};
    std::string statement = code.statement;
    Parser_state parser;
    if (thd->set_db(&database) || parser.init(thd, &statement[0], statement.size()))
      return "out of memory";
    const Sql_mode_instant_set mode(thd, code.sql_mode);
    CHARSET_INFO *own = thd->variables.character_set_client;
    thd->update_charset(client, client);
    const bool failed = parse_sql(thd, &parser, nullptr);
    thd->update_charset(own, own);
    if (failed)
      return thd->is_error() ? thd->get_stmt_da()->message() : "it does not parse";
    LEX *lex = thd->lex;
    return unknown_function(lex->sphead ? &lex->sphead->m_sroutines : &lex->sroutines);
  }

  bool parses(const Code &code) {
    m_sql.begin_direct_work();
    const std::string problem = problem_in(code);
    m_sql.end_direct_work();
    if (!problem.empty()) m_check.report.refuse(problem, code.drop + kThenRewrite);
    return problem.empty();
  }

  const Check &m_check;
  Sql &m_sql;
  std::set<std::string> m_functions;
};

}  // namespace

void check_stored_code(const Check &check) { CodeCheck(check).run(); }

}  // namespace mysql5
}  // namespace outrider
