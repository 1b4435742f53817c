// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "ha_partition.h"
#include "key.h"
#include "partition_info.h"

#include "layout.h"

#include "sql.h"
#include "upstream_server.h"

namespace outrider {
namespace mysql5 {

namespace {

/** A test sorts every character by each of these, here and on 5.7. */
const char *const kProvenCollations[] = {
    "binary",      "ascii_bin",          "ascii_general_ci",
    "latin1_bin",  "latin1_swedish_ci",  "latin1_general_ci",
    "utf8mb3_bin", "utf8mb3_general_ci", "utf8mb3_unicode_ci",
    "utf8mb4_bin", "utf8mb4_general_ci", "utf8mb4_unicode_ci"};

bool has_doubtful_collation(const KEY &key) {
  for (uint i = 0; i < key.user_defined_key_parts; i++) {
    const Field &column = *key.key_part[i].field;
    const ha_base_keytype type = column.key_type();
    if (type != HA_KEYTYPE_TEXT && type != HA_KEYTYPE_VARTEXT1 &&
        type != HA_KEYTYPE_VARTEXT2)
      continue;
    if (std::none_of(std::begin(kProvenCollations), std::end(kProvenCollations),
                     [&](const char *name) {
                       return !strcmp(name, column.charset()->coll_name.str);
                     }))
      return true;
  }
  return false;
}

/** RANGE, LIST or HASH of an integer column is plain arithmetic. */
bool has_doubtful_placement(const TABLE &table) {
  const partition_info *parts = table.part_info;
  if (!parts || parts->vers_info) return false;
  const auto is_plain = [](const Item *expression) {
    return expression && expression->type() == Item::FIELD_ITEM;
  };
  for (Field **column = parts->full_part_field_array; *column; column++)
    if (!(*column)->stored_in_db()) return true;
  return !is_plain(parts->part_expr) ||
         (parts->num_subparts && !is_plain(parts->subpart_expr));
}

void read_no_column(TABLE *table) {
  table->default_column_bitmaps();
  bitmap_clear_all(table->read_set);
}

void verify_placement(TABLE *table, Layout *layout) {
  if (!has_doubtful_placement(*table)) return;
  partition_info *parts = table->part_info;
  read_no_column(table);
  for (Field **column = parts->full_part_field_array; *column; column++)
    table->mark_column_with_deps(*column);
  handler **files = static_cast<ha_partition *>(table->file)->get_child_handlers();
  for (uint part = 0; part < parts->get_tot_partitions(); part++) {
    int error = files[part]->ha_rnd_init(true);
    while (!error && !(error = files[part]->ha_rnd_next(table->record[0]))) {
      uint32 home;
      longlong value;
      const bool is_homeless = parts->get_partition_id(parts, &home, &value);
      layout->has_homeless_row |= is_homeless;
      if (is_homeless || home != part)
        layout->fault = "it has rows in other partitions than this server looks in";
    }
    files[part]->ha_index_or_rnd_end();
    if (error != HA_ERR_END_OF_FILE) layout->fault = "a partition of it cannot be read";
  }
}

/** The key of the row that was read last. */
class LastKey {
 public:
  LastKey(TABLE *table, KEY *key) : m_table(table), m_key(key), m_image(key->key_length) {
    for (uint i = 0; i < key->user_defined_key_parts; i++)
      table->mark_column_with_deps(table->field[key->key_part[i].fieldnr - 1]);
  }

  /** Compares the current row's key with it, and takes that one. */
  int advance() {
    const int order = key_cmp(m_key->key_part, m_image.data(), m_key->key_length);
    key_copy(m_image.data(), m_table->record[0], m_key, 0);
    return order;
  }

  bool may_repeat() const {
    for (uint i = 0; i < m_key->user_defined_key_parts; i++)
      if (m_key->key_part[i].field->is_null()) return true;
    return !(m_key->flags & HA_NOSAME);
  }

 private:
  TABLE *const m_table;
  KEY *const m_key;
  std::vector<uchar> m_image;
};

/** @param suffix the key that orders equal entries, or MAX_KEY */
bool is_in_order(TABLE *table, uint index, uint suffix) {
  read_no_column(table);
  LastKey key(table, &table->key_info[index]),
      tie(table, &table->key_info[suffix == MAX_KEY ? index : suffix]);
  handler *file = table->file;
  int error = file->ha_index_init(index, true);
  if (!error) error = file->ha_index_first(table->record[0]);
  for (bool is_first = true; !error; is_first = false) {
    const int order = key.advance(), tie_order = tie.advance();
    if (!is_first && (order < 0 || (!order && (tie_order < 0 || !key.may_repeat()))))
      break;
    error = file->ha_index_next(table->record[0]);
  }
  file->ha_index_or_rnd_end();
  return error == HA_ERR_END_OF_FILE || error == HA_ERR_KEY_NOT_FOUND;
}

void verify_order(TABLE *table, bool has_myisam_indexes, Layout *layout) {
  const legacy_db_type engine = table->file->partition_ht()->db_type;
  if (engine != DB_TYPE_INNODB && engine != DB_TYPE_MYISAM) return;
  const uint suffix =
      engine == DB_TYPE_INNODB && !table->part_info ? table->s->primary_key : MAX_KEY;
  // The primary key is the first, and no other index can be read if it is wrong.
  for (uint i = 0; i < table->s->keys && layout->fault.empty(); i++) {
    const KEY &key = table->key_info[i];
    if (!upstream::is_ordered(key) || !has_doubtful_collation(key)) continue;
    if ((engine == DB_TYPE_MYISAM && !has_myisam_indexes) ||
        !is_in_order(table, i, suffix))
      layout->fault =
          "its index " + quoted(key.name.str) + " is not in this server's order";
  }
}

bool is_needless_hash(TABLE *table, KEY *key) {
  if (key->algorithm != HA_KEY_ALG_LONG_HASH) return false;
  setup_keyinfo_hash(key);
  uint length = 0;
  bool has_whole_blob = false;
  for (uint i = 0; i < key->user_defined_key_parts; i++) {
    length += key->key_part[i].length;
    has_whole_blob |= !key->key_part[i].length;
  }
  re_setup_keyinfo_hash(key);
  return !has_whole_blob && length <= table->file->max_key_length();
}

std::string indexed_expression(const Field &column, const KEY_PART_INFO &part) {
  std::string name = quoted(column.field_name.str);
  if (part.length == column.key_length()) return name;
  return "LEFT(" + name + ", " +
         std::to_string(part.length / column.charset()->mbmaxlen) + ')';
}

}  // namespace

Layout verify_layout(TABLE *table, bool has_myisam_indexes) {
  Layout layout;
  verify_placement(table, &layout);
  verify_order(table, has_myisam_indexes, &layout);
  return layout;
}

bool has_homeless_row(TABLE *table) {
  Layout layout;
  verify_placement(table, &layout);
  return layout.has_homeless_row;
}

std::string Index::part_list() const {
  std::string list;
  for (const std::string &part : parts) list += (list.empty() ? "" : ", ") + part;
  return list;
}

std::vector<Index> indexes_of(TABLE *table) {
  std::vector<Index> indexes;
  for (KEY *key = table->key_info; key < table->key_info + table->s->keys; key++) {
    if (!upstream::is_ordered(*key)) continue;
    Index index = {quoted(key->name.str),        {},
                   bool(key->flags & HA_NOSAME), false,
                   has_doubtful_collation(*key), is_needless_hash(table, key)};
    for (uint i = 0; i < key->user_defined_key_parts; i++) {
      const KEY_PART_INFO &part = key->key_part[i];
      const Field &column = *table->field[part.fieldnr - 1];
      if (column.flags & LONG_UNIQUE_HASH_FIELD) break;
      index.has_virtual_part |= !column.stored_in_db();
      index.parts.push_back(indexed_expression(column, part));
    }
    indexes.push_back(index);
  }
  return indexes;
}

}  // namespace mysql5
}  // namespace outrider
