// SPDX-License-Identifier: GPL-2.0-only
// What GTIDs add to the statements that steer and show replication.
#include "mariadb.h"
#include "sql_class.h"
#include "rpl_mi.h"
#include "sql_parse.h"

#include "mysql5/gtid/hooks.h"
#include "mysql5/gtid/ledger.h"
#include "mysql5/mode.h"
#include "source.h"

namespace outrider {
namespace gtid {

/* CHANGE MASTER has no use for gtid_pos_str, which belongs to START SLAVE. A member of
our own would change a header that the whole server includes. */
bool take_master_option(THD *thd, const LEX_CSTRING &name, uint64_t value) {
  if (!mysql5::is_57() || strcasecmp(name.str, "master_auto_position") != 0) return false;
  thd->lex->mi.gtid_pos_str = {value ? "1" : "0", 1};
  return true;
}

#ifdef HAVE_REPLICATION

namespace {

struct Column {
  const char *name;
  bool is_number;
  std::string (*value)(const Source &);
};

const Column kColumns[] = {
    {"Master_UUID", false, [](const Source &source) { return source.uuid; }},
    {"Retrieved_Gtid_Set", false,
     [](const Source &source) { return source.retrieved.text(); }},
    {"Executed_Gtid_Set", false,
     [](const Source &) { return ledger().executed().text(); }},
    {"Auto_Position", true,
     [](const Source &source) { return std::to_string(int{source.auto_position}); }}};

Item *text_column(THD *thd, const char *name) {
  return new (thd->mem_root) Item_empty_string(thd, name, MAX_FIELD_VARCHARLENGTH / 4);
}

void send(Protocol *protocol, const std::string &text) {
  protocol->store(text.data(), text.size(), &my_charset_bin);
}

/** A column of the connection that its argument names. */
class ColumnValue final : public Item_str_func {
 public:
  ColumnValue(THD *thd, Item *connection, const Column &column)
      : Item_str_func(thd, connection), m_column(column) {}

  bool fix_length_and_dec(THD *) override {
    collation.set(system_charset_info);
    fix_char_length(MAX_FIELD_VARCHARLENGTH / 4);
    set_maybe_null();
    return false;
  }

  String *val_str(String *buffer) override {
    String *given = args[0]->val_str(buffer);
    const LEX_CSTRING name = {given->c_ptr_safe(), given->length()};
    Master_info *connection = get_master_info(&name, Sql_condition::WARN_LEVEL_NOTE);
    null_value = !connection;
    if (null_value) return nullptr;
    mysql_mutex_lock(&connection->data_lock);
    const std::string text = m_column.value(*connection->source);
    mysql_mutex_unlock(&connection->data_lock);
    connection->release();
    null_value = buffer->copy(text.data(), text.size(), system_charset_info);
    return null_value ? nullptr : buffer;
  }

  LEX_CSTRING func_name_cstring() const override {
    return {m_column.name, strlen(m_column.name)};
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<ColumnValue>(thd, this);
  }

 private:
  const Column &m_column;
};

bool wants_auto_position(const LEX_MASTER_INFO &given, const Source &source) {
  const char *asked = given.gtid_pos_str.str;
  return asked ? *asked == '1' : source.auto_position;
}

}  // namespace

bool refuses_change(THD *thd, const Master_info &connection) {
  if (!mysql5::is_57()) return false;
  const LEX_MASTER_INFO &given = thd->lex->mi;
  const bool auto_position = wants_auto_position(given, *connection.source);
  const bool names_relay_log = given.relay_log_name || given.relay_log_pos;
  if (auto_position && !is_on())
    return refuse(kAutoPositionNeedsGtids, "MASTER_AUTO_POSITION = 1 needs gtid_mode=ON");
  if (auto_position && (given.log_file_name || given.pos || names_relay_log))
    return refuse(kPositionWithAutoPosition,
                  "A file or a position cannot go with MASTER_AUTO_POSITION = 1");
  if (is_on() && (names_relay_log || given.use_gtid_opt > LEX_MASTER_INFO::LEX_GTID_NO))
    return refuse(ER_OPTION_PREVENTS_STATEMENT,
                  "RELAY_LOG_FILE and MASTER_USE_GTID cannot go with gtid_mode=ON");
  return false;
}

void change_source(THD *thd, Master_info *connection) {
  if (!mysql5::is_57()) return;
  const LEX_MASTER_INFO &given = thd->lex->mi;
  Source &source = *connection->source;
  mysql_mutex_lock(&connection->data_lock);
  const bool was_between_groups = source.is_between_groups;
  source.auto_position = wants_auto_position(given, source);
  if (given.host || given.port) source.uuid.clear();
  start_afresh(connection);
  if (given.relay_log_name || given.relay_log_pos)
    source.is_between_groups = was_between_groups;
  mysql_mutex_unlock(&connection->data_lock);
}

bool refuses_skip_counter(THD *thd, const Master_info &connection) {
  if (!is_on()) return false;
  const bool skips = thd->variables.slave_skip_counter;
  // An incident may have no GTID, and then there is no other way past it.
  if (skips && connection.rli.last_error().number != ER_SLAVE_INCIDENT)
    return refuse(kSkipCounterWithGtids,
                  "With gtid_mode=ON, skip a transaction by committing an empty one with "
                  "its GTID in gtid_next");
  connection.source->skips_incident = skips;
  thd->variables.slave_skip_counter = 0;
  return false;
}

void describe_log_status(THD *thd, List<Item> *columns) {
  if (is_on()) columns->push_back(text_column(thd, "Executed_Gtid_Set"), thd->mem_root);
}

void send_log_status(Protocol *protocol) {
  if (is_on()) send(protocol, ledger().executed().text());
}

void describe_source_status(THD *thd, List<Item> *columns) {
  if (!is_on()) return;
  for (const Column &column : kColumns)
    columns->push_back(column.is_number ? new (thd->mem_root) Item_return_int(
                                              thd, column.name, 1, MYSQL_TYPE_LONG)
                                        : text_column(thd, column.name),
                       thd->mem_root);
}

void send_source_status(Protocol *protocol, const Master_info &connection) {
  if (!is_on()) return;
  mysql_mutex_assert_owner(&connection.data_lock);
  for (const Column &column : kColumns) {
    const std::string value = column.value(*connection.source);
    if (column.is_number)
      protocol->store(uint32(std::stoul(value)));
    else
      send(protocol, value);
  }
}

bool select_source_status(THD *thd) {
  if (!is_on()) return false;
  MEM_ROOT *memory = thd->mem_root;
  for (const Column &column : kColumns) {
    Item *item = new (memory) Item_field(thd, &thd->lex->first_select_lex()->context,
                                         LEX_CSTRING{STRING_WITH_LEN("Connection_name")});
    if (item) item = new (memory) ColumnValue(thd, item, column);
    if (item && column.is_number) item = new (memory) Item_func_signed(thd, item);
    if (!item || add_item_to_list(thd, item)) return true;
    item->set_name(thd, column.name, strlen(column.name), system_charset_info);
  }
  return false;
}

#endif

}  // namespace gtid
}  // namespace outrider
