// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "item_jsonfunc.h"
#include "create_options.h"
#include "key.h"
#include "sp.h"
#include "sp_head.h"

#include "functions.h"

#include "mysql5/json/functions.h"
#include "mysql5/mode.h"
#include "silence.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Stock could not open a table whose definition used one of our functions. */
bool not_in_definitions(const char *name, void *result) {
  return mark_unsupported_function(name, result, VCOL_IMPOSSIBLE);
}

/** A value as JSON text. With the next class, CAST AS JSON outside 5.7 mode. */
class JsonText final : public Item_str_func {
 public:
  JsonText(THD *thd, Item *value) : Item_str_func(thd, value) {}

  bool fix_length_and_dec(THD *) override {
    collation.set(&my_charset_utf8mb4_bin, DERIVATION_IMPLICIT);
    fix_char_length_ulonglong(args[0]->max_char_length() + 32ULL);
    set_maybe_null();
    return false;
  }

  String *val_str(String *buffer) override {
    null_value = args[0]->type_handler()->is_bool_type() ? from_boolean(buffer)
                 : args[0]->cmp_type() == TIME_RESULT    ? from_temporal(buffer)
                                                         : from_text(buffer);
    return null_value ? nullptr : buffer;
  }

  LEX_CSTRING func_name_cstring() const override {
    return {STRING_WITH_LEN("cast_as_json")};
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<JsonText>(thd, this);
  }

 private:
  // Each returns whether the result is NULL.
  bool from_boolean(String *buffer) {
    const char *word = args[0]->val_bool() ? "true" : "false";
    return args[0]->null_value || buffer->copy(word, strlen(word), collation.collation);
  }

  bool from_temporal(String *buffer) {
    THD *thd = current_thd;
    MYSQL_TIME time;
    if (args[0]->get_date(thd, &time, Datetime::Options(TIME_CONV_NONE, thd)))
      return true;
    char text[MAX_DATE_STRING_REP_LENGTH + 2] = "\"";
    size_t length = 1 + my_TIME_to_str(&time, text + 1, TIME_SECOND_PART_DIGITS);
    text[length++] = '"';
    return buffer->copy(text, length, collation.collation);
  }

  bool from_text(String *buffer) {
    StringBuffer<STRING_BUFFER_USUAL_SIZE> own;
    const String *text = args[0]->val_str(&own);
    uint lost;
    if (!text || buffer->copy(text, collation.collation, &lost)) return true;
    if (json_valid(buffer->ptr(), buffer->length(), collation.collation)) return false;
    const uint kInvalidJsonText = 3141;
    my_message(kInvalidJsonText, "Invalid JSON text in CAST(... AS JSON)", MYF(0));
    return true;
  }
};

/** JSON_EXTRACT(text, '$'), so that it compares and converts as extracted JSON does. */
class CastAsJson final : public Item_func_json_extract {
 public:
  using Item_func_json_extract::Item_func_json_extract;

  void print(String *text, enum_query_type type) override {
    text->append(STRING_WITH_LEN("cast("));
    const JsonText *source = dynamic_cast<JsonText *>(args[0]->real_item());
    (source ? source->arguments()[0] : args[0])->print(text, type);
    text->append(STRING_WITH_LEN(" as json)"));
  }

  bool check_vcol_func_processor(void *result) override {
    return not_in_definitions("cast(... as json)", result);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<CastAsJson>(thd, this);
  }
};

template <typename Function>
Item *call(THD *thd, std::initializer_list<Item *> arguments) {
  List<Item> list;
  for (Item *argument : arguments)
    if (!argument || list.push_back(argument, thd->mem_root)) return nullptr;
  return new (thd->mem_root) Function(thd, list);
}

class JsonCastHandler final : public Type_handler_long_blob {
 public:
  Item *create_typecast_item(THD *thd, Item *value,
                             const Type_cast_attributes &) const override {
    if (is_57()) return json::make_cast(thd, value);
    return call<CastAsJson>(thd, {new (thd->mem_root) JsonText(thd, value),
                                  new (thd->mem_root) Item_string_sys(thd, "$")});
  }
};

const JsonCastHandler json_cast_handler;

/** Its argument, hidden from ONLY_FULL_GROUP_BY. */
class AnyValue final : public Item_func_coalesce {
 public:
  using Item_func_coalesce::Item_func_coalesce;

  bool fix_fields(THD *thd, Item **self) override {
    SELECT_LEX *select = thd->lex->current_select;
    if (!select) return Item_func_coalesce::fix_fields(thd, self);
    const int position = select->cur_pos_in_select_list;
    const bool had_plain_column = select->non_agg_field_used();
    select->cur_pos_in_select_list = UNDEF_POS;
    const bool failed = Item_func_coalesce::fix_fields(thd, self);
    select->cur_pos_in_select_list = position;
    select->set_non_agg_field_used(had_plain_column);
    return failed;
  }

  LEX_CSTRING func_name_cstring() const override {
    return {STRING_WITH_LEN("any_value")};
  }

  bool check_vcol_func_processor(void *result) override {
    return not_in_definitions("any_value()", result);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<AnyValue>(thd, this);
  }
};

class UnknownName final : public Item_func_coalesce {
 public:
  UnknownName(THD *thd, Item *null, const char *name)
      : Item_func_coalesce(thd, null, null), m_name(name) {}

  bool fix_fields(THD *, Item **) override {
    my_error(ER_BAD_FIELD_ERROR, MYF(0), m_name, "field list");
    return true;
  }

 private:
  const char *m_name;
};

/** Loading the function instead would never end if it calls itself. */
bool has_row_for_function(THD *thd, const LEX_CSTRING &db, const LEX_CSTRING &name) {
  start_new_trans own_transaction(thd);
  bool is_found = false;
  if (TABLE *routines = open_proc_table_for_read(thd)) {
    Field **column = routines->field;
    column[MYSQL_PROC_FIELD_DB]->store(db.str, db.length, system_charset_info);
    column[MYSQL_PROC_FIELD_NAME]->store(name.str, name.length, system_charset_info);
    column[MYSQL_PROC_MYSQL_TYPE]->store(SP_TYPE_FUNCTION, true);
    uchar key[MAX_KEY_LENGTH];
    key_copy(key, routines->record[0], routines->key_info,
             routines->key_info->key_length);
    is_found = !routines->file->ha_index_read_idx_map(routines->record[0], 0, key,
                                                      HA_WHOLE_KEY, HA_READ_KEY_EXACT);
    thd->commit_whole_transaction_and_close_tables();
  }
  own_transaction.restore_old_transaction();
  return is_found;
}

/** MariaDB's users write their own ANY_VALUE, and it must go on being called. */
bool is_stored_function(THD *thd, const LEX_CSTRING &name) {
  const sp_head *routine = thd->lex->sphead;
  // It may be the package's own, and be declared further down.
  if (routine && (routine->m_parent || thd->lex->get_sp_package())) return true;
  const LEX_CSTRING db =
      routine && routine->m_name.str ? LEX_CSTRING(routine->m_db) : thd->db;
  if (!db.str) return false;
  // Opening a table may run the parser, which must not find itself at work.
  Parser_state *parser = thd->m_parser_state;
  thd->m_parser_state = nullptr;
  const Silence silence(thd);
  const bool exists = has_row_for_function(thd, db, name);
  thd->m_parser_state = parser;
  return exists;
}

}  // namespace

const Type_handler *const json_cast = &json_cast_handler;

Item *json_arrow(THD *thd, Item *column, Item *path, bool unquotes) {
  if (is_57()) {
    Item *extracted = json::make_extract(thd, column, path);
    return unquotes ? json::make_unquote(thd, extracted) : extracted;
  }
  Item *extracted = call<Item_func_json_extract>(thd, {column, path});
  if (!extracted || !unquotes) return extracted;
  return new (thd->mem_root) Item_func_json_unquote(thd, extracted);
}

Item *any_value(THD *thd, const LEX_CSTRING &name, List<Item> *arguments) {
  if (!accepts_syntax() || strcasecmp(name.str, "any_value") != 0 || !arguments ||
      arguments->elements != 1 || (!is_57() && is_stored_function(thd, name)))
    return nullptr;
  return new (thd->mem_root) AnyValue(thd, *arguments);
}

Item *unknown_name(THD *thd, const LEX_CSTRING &name) {
  Item *null = new (thd->mem_root) Item_null(thd);
  return null ? new (thd->mem_root) UnknownName(thd, null, name.str) : nullptr;
}

void drop_if_only_mysqls(THD *thd, engine_option_value *option) {
  const char *name = option->name.str, *value = option->value.str;
  const bool is_compression = !strcasecmp(name, "compression");
  const bool is_unencrypted = !strcasecmp(name, "encryption") && !strcasecmp(value, "n");
  if (!is_57() || !(is_compression || is_unencrypted)) return;
  if (is_compression && *value && strcasecmp(value, "none") != 0)
    push_warning(thd, Sql_condition::WARN_LEVEL_WARN, ER_UNKNOWN_OPTION,
                 "COMPRESSION is ignored. Use PAGE_COMPRESSED=1");
  // No engine is asked about it, and it is not stored.
  option->parsed = true;
  option->value.str = nullptr;
  option->value.length = 0;
}

}  // namespace mysql5
}  // namespace outrider
