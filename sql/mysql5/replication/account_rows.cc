// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "key.h"
#include <json_lib.h>

#include "account_rows.h"

#include "account_image.h"
#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

const LEX_CSTRING kOurTable = {STRING_WITH_LEN("global_priv")};

bool is_system(const LEX_CSTRING &database) { return !strcmp(database.str, "mysql"); }

/** Throws Damaged. */
AccountFacts facts_in(const String &json) {
  const auto *text = reinterpret_cast<const uchar *>(json.ptr());
  json_engine_t reader;
  json_scan_start(&reader, &my_charset_utf8mb4_bin, text, text + json.length());
  if (json_read_value(&reader) || reader.value_type != JSON_VALUE_OBJECT) throw Damaged();
  AccountFacts facts;
  while (!json_scan_next(&reader) && reader.state == JST_KEY) {
    const uchar *name = reader.s.c_str, *name_end = name;
    while (!json_read_keyname_chr(&reader)) name_end = reader.s.c_str;
    if (json_read_value(&reader)) break;
    const uchar *value = reader.value_begin;
    const bool is_scalar = json_value_scalar(&reader);
    if (!is_scalar && json_skip_level(&reader)) break;
    facts[{name, name_end}].assign(value, is_scalar ? reader.value_end : reader.s.c_str);
  }
  if (reader.s.error) throw Damaged();
  return facts;
}

std::string json_of(const AccountFacts &facts) {
  std::string json;
  for (const auto &member : facts)
    json += (json.empty() ? "\"" : ",\"") + member.first + "\":" + member.second;
  return '{' + json + '}';
}

std::string text_of(const AccountFacts &facts, const char *name) {
  const auto found = facts.find(name);
  return found == facts.end() || found->second.size() < 2
             ? ""
             : found->second.substr(1, found->second.size() - 2);
}

class AccountTable {
 public:
  explicit AccountTable(TABLE *table) : m_table(table), m_file(table->file) {
    table->use_all_columns();
    table->rpl_write_set = table->write_set;
  }

  /** Either image may be missing. */
  int apply(const AccountImage *before, const AccountImage *after) {
    m_facts = {{"plugin", "\"mysql_native_password\""}};
    (before ? before : after)->apply_to_name(&m_user, &m_host);
    const int error = read();
    if (error && error != HA_ERR_KEY_NOT_FOUND) return error;
    const bool exists = !error;
    if (exists && !before) return HA_ERR_FOUND_DUPP_KEY;
    // We hold no row for an account that 5.7 ignores, so one may be missing.
    if (!exists && before && after && !after->is_whole()) return error;
    if (after) {
      after->apply_to_name(&m_user, &m_host);
      after->apply_to(&m_facts);
    }
    if (!after || is_ignored_by_57(text_of(m_facts, "plugin"),
                                   text_of(m_facts, "authentication_string")))
      return exists ? m_file->ha_delete_row(m_table->record[0]) : 0;
    return write(exists);
  }

 private:
  void store(unsigned column, const std::string &text) {
    m_table->field[column]->store(text.data(), text.size(), system_charset_info);
  }

  void store_name() {
    // MySQL compares hosts in any case, and we keep them in lower case.
    for (char &letter : m_host)
      if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    store(0, m_host);
    store(1, m_user);
  }

  int read() {
    restore_record(m_table, s->default_values);
    store_name();
    uchar key[MAX_KEY_LENGTH];
    key_copy(key, m_table->record[0], m_table->key_info, 0);
    const int error = m_file->ha_index_read_idx_map(m_table->record[0], 0, key,
                                                    HA_WHOLE_KEY, HA_READ_KEY_EXACT);
    if (error) return error;
    store_record(m_table, record[1]);
    String buffer;
    m_facts = facts_in(*m_table->field[2]->val_str(&buffer));
    return 0;
  }

  int write(bool exists) {
    store_name();
    store(2, json_of(m_facts));
    const int error = exists
                          ? m_file->ha_update_row(m_table->record[1], m_table->record[0])
                          : m_file->ha_write_row(m_table->record[0]);
    return error == HA_ERR_RECORD_IS_THE_SAME ? 0 : error;
  }

  TABLE *const m_table;
  handler *const m_file;
  std::string m_user, m_host;
  AccountFacts m_facts;
};

std::unique_ptr<AccountImage> take_image(Bytes *rows, const MY_BITMAP *columns) {
  if (!columns) return nullptr;
  return std::unique_ptr<AccountImage>(new AccountImage(
      rows, [&](unsigned column) { return bitmap_is_set(columns, column); }));
}

}  // namespace

void redirect_accounts(TABLE_LIST *table, unsigned long columns) {
  if (!accepts_syntax() || columns != AccountImage::kColumns || !is_system(table->db) ||
      strcmp(table->table_name.str, "user") != 0)
    return;
  // The name's buffer has room for any name.
  memcpy(const_cast<char *>(table->table_name.str), kOurTable.str, kOurTable.length + 1);
  table->table_name.length = table->alias.length = kOurTable.length;
  MDL_REQUEST_INIT(&table->mdl_request, MDL_key::TABLE, table->db.str, kOurTable.str,
                   MDL_SHARED_WRITE, MDL_TRANSACTION);
}

bool takes_account_rows(const TABLE &table, unsigned long columns) {
  return columns == AccountImage::kColumns && accepts_syntax() &&
         is_system(table.s->db) && !strcmp(table.s->table_name.str, kOurTable.str) &&
         table.s->fields == 3 && table.s->keys;
}

ulonglong conversions_for(const TABLE &table, ulonglong configured) {
  return accepts_syntax() && is_system(table.s->db)
             ? configured | 1ULL << SLAVE_TYPE_CONVERSIONS_ALL_NON_LOSSY
             : configured;
}

int apply_account_row(TABLE *table, const MY_BITMAP *before, const MY_BITMAP *after,
                      const uchar *row, const uchar *rows_end,
                      const uchar **row_end) try {
  *row_end = rows_end;
  Bytes rows(reinterpret_cast<const char *>(row), rows_end - row);
  const auto old_image = take_image(&rows, before), new_image = take_image(&rows, after);
  *row_end -= rows.size();
  return AccountTable(table).apply(old_image.get(), new_image.get());
} catch (const Damaged &) {
  return HA_ERR_CORRUPT_EVENT;
}

}  // namespace mysql5
}  // namespace outrider
